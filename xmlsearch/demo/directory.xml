<?xml version="1.0" encoding="UTF-8"?>
<directory>
  <person born="1851">
    <name>Ada Swift</name>
    <job><title>Lighthouse keeper</title></job>
    <life>Took over the lighthouse from her father for one night in 1876, and stayed forty years. She burned nine thousand gallons of lamp oil, and could sleep through the fog bell but woke if the clockwork stopped.</life>
  </person>
  <person born="1858">
    <name>Thomas Swift</name>
    <job><title>Coxswain of the lifeboat</title></job>
    <life>Led the lifeboat crew to thirty-one wrecks, and was seasick at every one. He was given a silver medal after the great storm, and used it to level the piano.</life>
  </person>
  <person born="1862">
    <name>Rose Petrel</name>
    <job><title>Keeper of the patterns</title></job>
    <life>Could knit a gansey in nine days while walking, with the steel needles in her belt and the blue wool in her pocket. She wrote down the island’s knitting patterns, and invented the cable stitch called Tom’s Oar.</life>
  </person>
  <person born="1844">
    <name>Magnus Heron</name>
    <job><title>Harbour master</title></job>
    <life>Ruled the harbour, the herring fleet and the curing yard from a hut on the pier. He drew the chart and worked out the tide tables, and took it personally when a spring tide was late.</life>
  </person>
  <person born="1872">
    <name>Ingrid Sørby</name>
    <job><title>Warden of the birds</title></job>
    <life>Came from Bergen for a week to see the spring migration. She stayed to guard the seabird colony from egg collectors, whom she directed, with great courtesy, to the terns.</life>
  </person>
  <person born="1866">
    <name>Jonas Wren</name>
    <job><title>Bee keeper and postman</title></job>
    <life>Met the mail steamer every Tuesday, and delivered the letters in the order of his hives. The heather honey won a prize on the mainland. The post did not.</life>
  </person>
  <firm founded="1870">
    <name>Swift &amp; Daughters</name>
    <trade>Chandlers and printers</trade>
    <life>Sellers of drift nets, salt barrels, lamp oil, steel needles and, since a printing press was washed ashore from a wreck, books.</life>
  </firm>
  <firm founded="1855">
    <name>Heron Brothers</name>
    <trade>Boat builders</trade>
    <life>Built the lifeboat and half the herring fleet in a shed by the harbour. There was only ever one brother, but he thought that two sounded more reliable.</life>
  </firm>
  <firm founded="1895">
    <name>The Swift and Puffin</name>
    <trade>Inn and bakehouse</trade>
    <life>Oat bread at six, ginger cake at four, and a peat fire that has not gone out since the opening. The lifeboat crew have the table nearest the door.</life>
  </firm>
</directory>
