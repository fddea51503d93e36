<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="houses" tilewidth="512" tileheight="512" spacing="2" margin="1" tilecount="2" columns="2">
 <image source="houses.png" width="1028" height="514"/>
 <tile id="0"><properties><property name="picture" value="house"/></properties></tile>
 <tile id="1"><properties><property name="picture" value="lodge"/></properties></tile>
</tileset>
