<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="lights" tilewidth="96" tileheight="96" spacing="2" margin="1" tilecount="3" columns="3">
 <image source="lights.png" width="294" height="98"/>
 <tile id="0"><properties><property name="picture" value="glow"/></properties></tile>
 <tile id="1"><properties><property name="picture" value="shaft"/></properties></tile>
 <tile id="2"><properties><property name="picture" value="fade"/></properties></tile>
</tileset>
