<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="doors" tilewidth="256" tileheight="256" spacing="2" margin="1" tilecount="16" columns="4">
 <image source="doors.png" width="1032" height="1032"/>
 <tile id="0"><properties><property name="picture" value="door"/></properties></tile>
 <tile id="1"><properties><property name="picture" value="locked"/></properties></tile>
 <tile id="2"><properties><property name="picture" value="arch"/></properties></tile>
 <tile id="3"><properties><property name="picture" value="ring"/></properties></tile>
 <tile id="4"><properties><property name="picture" value="well"/></properties></tile>
 <tile id="5"><properties><property name="picture" value="hearth"/></properties></tile>
 <tile id="6"><properties><property name="picture" value="gear"/></properties></tile>
 <tile id="7"><properties><property name="picture" value="moon"/></properties></tile>
 <tile id="8"><properties><property name="picture" value="stars"/></properties></tile>
 <tile id="9"><properties><property name="picture" value="toadstool"/></properties></tile>
 <tile id="10"><properties><property name="picture" value="pool"/></properties></tile>
 <tile id="11"><properties><property name="picture" value="farTower"/></properties></tile>
 <tile id="12"><properties><property name="picture" value="flue"/></properties></tile>
 <tile id="13"><properties><property name="picture" value="sails"/></properties></tile>
</tileset>
