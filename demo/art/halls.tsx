<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="halls" tilewidth="960" tileheight="512" spacing="2" margin="1" tilecount="2" columns="2">
 <image source="halls.png" width="1924" height="514"/>
 <tile id="0"><properties><property name="picture" value="hall"/></properties></tile>
 <tile id="1"><properties><property name="picture" value="inn"/></properties></tile>
</tileset>
