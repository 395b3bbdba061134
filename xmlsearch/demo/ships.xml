<?xml version="1.0" encoding="UTF-8"?>
<register>
  <ship rig="lugger">
    <name>Swift</name>
    <built year="1879"><yard><name>Heron Brothers</name></yard></built>
    <port><name>Ternsey</name></port>
    <history>The slowest boat in the herring fleet. Coming last to the fishing grounds in 1886, she shot her drift nets where nobody else had troubled to, and filled two hundred salt barrels in a night.</history>
  </ship>
  <ship rig="lifeboat">
    <name>Storm Petrel</name>
    <built year="1882"><yard><name>Heron Brothers</name></yard></built>
    <port><name>Ternsey</name></port>
    <history>Ten oars, self-righting. In the great storm the lifeboat crew took her three times to the wreck on the Black Reef. She saved 212 lives in all, and the coxswain would never have her repainted.</history>
  </ship>
  <ship rig="barque">
    <name>Rose of Bergen</name>
    <built year="1868"><yard><name>Sørby og Sønner</name></yard></built>
    <port><name>Bergen</name></port>
    <history>Driven on to the Black Reef in the great storm of 1888, with a cargo of timber and one piano. The lifeboat saved all her sailors. Most roofs on the island are made of the wreck.</history>
  </ship>
  <ship rig="steamer">
    <name>Puffin</name>
    <built year="1890"><yard><name>Martin Frères</name></yard></built>
    <port><name>Swift Sound</name></port>
    <history>The mail steamer: short, stout and red in the bow. She calls at the harbour on Tuesdays with letters, flour and lamp oil for the lighthouse, and leaves with blue wool and heather honey.</history>
  </ship>
  <ship rig="lugger">
    <name>Silver Heron</name>
    <built year="1885"><yard><name>Heron Brothers</name></yard></built>
    <port><name>Ternsey</name></port>
    <history>Flagship of the herring fleet, with a mile of drift nets. Always first home to the curing yard, because her skipper knew the spring tide by heart and disliked cold suppers.</history>
  </ship>
  <ship rig="schooner">
    <name>Swift Return</name>
    <built year="1874"><yard><name>Sørby og Sønner</name></yard></built>
    <port><name>Bergen</name></port>
    <history>Sailed for Alexandria in 1887 with four hundred salt barrels of herring, promising to be back by harvest. She returned in 1894 with dates, ginger and a new cook.</history>
  </ship>
  <ship rig="cutter">
    <name>Wren</name>
    <built year="1893"><yard><name>Heron Brothers</name></yard></built>
    <port><name>Puffin Rock</name></port>
    <history>The pilot cutter. She leads strangers past the Black Reef into the harbour, by the chart on clear days and by the fog bell on the rest. In summer she takes visitors under the north cliffs to see the seabird colony.</history>
  </ship>
  <ship rig="tender">
    <name>Ada</name>
    <built year="1896"><yard><name>Martin Frères</name></yard></built>
    <port><name>Swift Sound</name></port>
    <history>The lighthouse tender, named after the keeper, who called it a waste of paint. She brought the new glass prisms for the great lens, packed in wool, without breaking one.</history>
  </ship>
</register>
