<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="walls" tilewidth="384" tileheight="384" spacing="2" margin="1" tilecount="6" columns="3">
 <image source="walls.png" width="1158" height="772"/>
 <tile id="0"><properties><property name="picture" value="bricks"/></properties></tile>
 <tile id="1"><properties><property name="picture" value="arcade"/></properties></tile>
 <tile id="2"><properties><property name="picture" value="lancets"/></properties></tile>
 <tile id="3"><properties><property name="picture" value="boards"/></properties></tile>
</tileset>
