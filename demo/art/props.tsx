<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="128" tileheight="128" spacing="2" margin="1" tilecount="32" columns="8">
 <image source="props.png" width="1040" height="520"/>
 <tile id="0"><properties><property name="picture" value="mushrooms0"/></properties></tile>
 <tile id="1"><properties><property name="picture" value="mushrooms1"/></properties></tile>
 <tile id="2"><properties><property name="picture" value="crystals0"/></properties></tile>
 <tile id="3"><properties><property name="picture" value="crystals1"/></properties></tile>
 <tile id="4"><properties><property name="picture" value="barbs0"/></properties></tile>
 <tile id="5"><properties><property name="picture" value="barbs1"/></properties></tile>
 <tile id="6"><properties><property name="picture" value="ripple0"/></properties><animation><frame tileid="6" duration="130"/><frame tileid="7" duration="130"/><frame tileid="8" duration="130"/><frame tileid="9" duration="130"/><frame tileid="10" duration="130"/><frame tileid="11" duration="130"/></animation></tile>
 <tile id="7"><properties><property name="picture" value="ripple1"/></properties></tile>
 <tile id="8"><properties><property name="picture" value="ripple2"/></properties></tile>
 <tile id="9"><properties><property name="picture" value="ripple3"/></properties></tile>
 <tile id="10"><properties><property name="picture" value="ripple4"/></properties></tile>
 <tile id="11"><properties><property name="picture" value="ripple5"/></properties></tile>
 <tile id="12"><properties><property name="picture" value="thorns"/></properties></tile>
 <tile id="13"><properties><property name="picture" value="flowers"/></properties></tile>
 <tile id="14"><properties><property name="picture" value="ledge"/></properties></tile>
 <tile id="15"><properties><property name="picture" value="rungs"/></properties></tile>
 <tile id="16"><properties><property name="picture" value="lantern"/></properties></tile>
 <tile id="17"><properties><property name="picture" value="chain"/></properties></tile>
 <tile id="18"><properties><property name="picture" value="bunting"/></properties></tile>
 <tile id="19"><properties><property name="picture" value="banner"/></properties></tile>
 <tile id="20"><properties><property name="picture" value="litPane"/></properties></tile>
 <tile id="21"><properties><property name="picture" value="nightPane"/></properties></tile>
 <tile id="22"><properties><property name="picture" value="barrels"/></properties></tile>
 <tile id="23"><properties><property name="picture" value="table"/></properties></tile>
 <tile id="24"><properties><property name="picture" value="shelves0"/></properties></tile>
 <tile id="25"><properties><property name="picture" value="shelves1"/></properties></tile>
</tileset>
