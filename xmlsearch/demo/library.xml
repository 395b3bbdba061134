<?xml version="1.0" encoding="UTF-8"?>
<!-- The demo is the archive of Ternsey, an imaginary island. Everything in it is fiction. -->
<library>
  <book shelf="history">
    <title>The Keeper’s Year</title>
    <author><name>Ada Swift</name></author>
    <publisher><name>Puffin Rock Press</name></publisher>
    <year>1891</year>
    <summary>Twelve months at the lighthouse, told by the woman who ran it. She trims the wick, carries lamp oil up ninety steps, polishes the great lens and winds the fog bell. March is mostly about a goat.</summary>
  </book>
  <book shelf="history">
    <title>Thirty Silver Summers</title>
    <author><name>Magnus Heron</name></author>
    <publisher><name>Swift &amp; Daughters</name></publisher>
    <year>1896</year>
    <summary>How the herring fleet made the island rich for thirty summers. With chapters on drift nets, salt barrels and the curing yard, where a good crew could gut a herring a second and sing at the same time.</summary>
  </book>
  <book shelf="nature">
    <title>A Swift Never Lands</title>
    <author><name>Ingrid Sørby</name></author>
    <publisher><name>Puffin Rock Press</name></publisher>
    <year>1902</year>
    <summary>Essays on the spring migration, written from a hut on the north cliffs. The author counts every nest in the seabird colony, loses count in a gale, and begins again.</summary>
  </book>
  <book shelf="history">
    <title>The Night of the Great Storm</title>
    <author><name>Thomas Swift</name></author>
    <publisher><name>Heron House</name></publisher>
    <year>1889</year>
    <summary>The coxswain’s own account of the wreck on the Black Reef. The lifeboat crew rowed out three times through the storm, steering by the lighthouse, and brought back nineteen sailors and a piano.</summary>
  </book>
  <book shelf="crafts">
    <title>Ropes, Ladders and Diamonds</title>
    <author><name>Rose Petrel</name></author>
    <publisher><name>Swift &amp; Daughters</name></publisher>
    <year>1899</year>
    <summary>Forty knitting patterns for the fisherman’s gansey, in blue wool on five steel needles. Each family has its own cable stitch, so that a jersey blown off the washing line can be sent home.</summary>
  </book>
  <book shelf="crafts">
    <title>Salt, Smoke and Oatmeal</title>
    <author><name>Zoë Marten</name></author>
    <publisher><name>Heron House</name></publisher>
    <year>1904</year>
    <summary>Island cookery from the bakehouse. Oat bread, ginger cake and sixty ways with salt herring, of which the author can recommend four. All are cooked over a peat fire.</summary>
  </book>
  <book shelf="science">
    <title>On the Bending of Light</title>
    <author><name>Émile Martin</name></author>
    <publisher><name>Puffin Rock Press</name></publisher>
    <year>1884</year>
    <summary>Why a flame no bigger than a pear can be seen for twenty miles. The engineer of the lighthouse explains the great lens, its glass prisms and the clockwork that turns it, and pleads for cleaner lamp oil.</summary>
  </book>
  <book shelf="children">
    <title>The Puffin Who Kept the Light</title>
    <author><name>Ada Swift</name></author>
    <illustrator><name>Rose Petrel</name></illustrator>
    <publisher><name>Swift &amp; Daughters</name></publisher>
    <year>1899</year>
    <summary>When the keeper catches cold, a puffin leaves his burrow to trim the wick and ring the fog bell. He is paid in sand eels. A picture book, much chewed in the library’s copy.</summary>
  </book>
  <book shelf="science">
    <title>Tides of Swift Sound</title>
    <author><name>Magnus Heron</name></author>
    <publisher><name>Heron House</name></publisher>
    <year>1893</year>
    <summary>Tide tables and sailing directions for the harbour. At spring tide the current runs at seven knots over the Black Reef, and the chart marks each wreck with a small, reproachful cross.</summary>
  </book>
  <book shelf="nature">
    <title>The Bee Keeper’s Island</title>
    <author><name>Jonas Wren</name></author>
    <publisher><name>Puffin Rock Press</name></publisher>
    <year>1902</year>
    <summary>How to keep bees where the wind never drops. Tie the hives down with old drift nets, and take the heather honey in September. The bakehouse buys all of it for ginger cake.</summary>
  </book>
</library>
