<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="edges" tilewidth="128" tileheight="80" spacing="2" margin="1" tilecount="24" columns="8">
 <image source="edges.png" width="1040" height="246"/>
 <tile id="0"><properties><property name="picture" value="rock0"/></properties></tile>
 <tile id="1"><properties><property name="picture" value="rock1"/></properties></tile>
 <tile id="2"><properties><property name="picture" value="rock2"/></properties></tile>
 <tile id="3"><properties><property name="picture" value="rock3"/></properties></tile>
 <tile id="4"><properties><property name="picture" value="rock4"/></properties></tile>
 <tile id="5"><properties><property name="picture" value="rock5"/></properties></tile>
 <tile id="6"><properties><property name="picture" value="masonry0"/></properties></tile>
 <tile id="7"><properties><property name="picture" value="masonry1"/></properties></tile>
 <tile id="8"><properties><property name="picture" value="masonry2"/></properties></tile>
 <tile id="9"><properties><property name="picture" value="masonry3"/></properties></tile>
 <tile id="10"><properties><property name="picture" value="timber0"/></properties></tile>
 <tile id="11"><properties><property name="picture" value="timber1"/></properties></tile>
 <tile id="12"><properties><property name="picture" value="turf0"/></properties></tile>
 <tile id="13"><properties><property name="picture" value="turf1"/></properties></tile>
 <tile id="14"><properties><property name="picture" value="turf2"/></properties></tile>
 <tile id="15"><properties><property name="picture" value="rubble0"/></properties></tile>
 <tile id="16"><properties><property name="picture" value="rubble1"/></properties></tile>
 <tile id="17"><properties><property name="picture" value="sill"/></properties></tile>
 <tile id="18"><properties><property name="picture" value="deep"/></properties></tile>
 <tile id="19"><properties><property name="picture" value="plain"/></properties></tile>
</tileset>
