<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="growth" tilewidth="128" tileheight="128" spacing="2" margin="1" tilecount="16" columns="8">
 <image source="growth.png" width="1040" height="260"/>
 <tile id="0"><properties><property name="picture" value="grass0"/></properties></tile>
 <tile id="1"><properties><property name="picture" value="grass1"/></properties></tile>
 <tile id="2"><properties><property name="picture" value="grass2"/></properties></tile>
 <tile id="3"><properties><property name="picture" value="fern0"/></properties></tile>
 <tile id="4"><properties><property name="picture" value="fern1"/></properties></tile>
 <tile id="5"><properties><property name="picture" value="creeper0"/></properties></tile>
 <tile id="6"><properties><property name="picture" value="creeper1"/></properties></tile>
 <tile id="7"><properties><property name="picture" value="creeper2"/></properties></tile>
 <tile id="8"><properties><property name="picture" value="stalactites0"/></properties></tile>
 <tile id="9"><properties><property name="picture" value="stalactites1"/></properties></tile>
 <tile id="10"><properties><property name="picture" value="stalactites2"/></properties></tile>
 <tile id="11"><properties><property name="picture" value="bush0"/></properties></tile>
 <tile id="12"><properties><property name="picture" value="bush1"/></properties></tile>
 <tile id="13"><properties><property name="picture" value="briar0"/></properties></tile>
 <tile id="14"><properties><property name="picture" value="briar1"/></properties></tile>
 <tile id="15"><properties><property name="picture" value="fence"/></properties></tile>
</tileset>
