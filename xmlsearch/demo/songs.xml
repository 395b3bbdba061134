<?xml version="1.0" encoding="UTF-8"?>
<songbook>
  <song kind="lullaby">
    <title>The Keeper’s Lullaby</title>
    <singer><name>Ada Swift</name></singer>
    <verse>
      <line>Trim the wick and wind the chain,</line>
      <line>Round the great lens goes again.</line>
      <line>Sleep, my love, for all is well:</line>
      <line>That is only the fog bell.</line>
    </verse>
  </song>
  <song kind="work song">
    <title>Haul for the Silver</title>
    <singer><name>Magnus Heron</name></singer>
    <verse>
      <line>The drift nets are heavy, the morning is grey,</line>
      <line>The herring fleet’s turning for home in the bay.</line>
      <line>There’s salt for the barrels and salt in the sea,</line>
      <line>And salt in the bread that is waiting for me.</line>
    </verse>
  </song>
  <song kind="ballad">
    <title>The Piano and the Storm</title>
    <singer><name>Thomas Swift</name></singer>
    <verse>
      <line>The great storm blew, the Black Reef roared,</line>
      <line>The lifeboat crew put out;</line>
      <line>They took the sailors all aboard,</line>
      <line>And then they turned about.</line>
    </verse>
    <verse>
      <line>For from the wreck, with every wave,</line>
      <line>There came a mournful chord.</line>
      <line>The coxswain said, “There’s one to save,”</line>
      <line>And that came, too, aboard.</line>
    </verse>
  </song>
  <song kind="work song">
    <title>Knit One for the Keeper</title>
    <singer><name>Rose Petrel</name></singer>
    <verse>
      <line>Blue wool for the water, a rope for the shore,</line>
      <line>A ladder, a diamond, a stitch for the oar.</line>
      <line>Swift go the steel needles and slow goes the night;</line>
      <line>A gansey for my love, and one for the light.</line>
    </verse>
  </song>
  <song kind="lullaby">
    <title>Swift, Swift, Where Do You Sleep?</title>
    <singer><name>Ingrid Sørby</name></singer>
    <verse>
      <line>The puffin has a burrow, the gannet has a stone,</line>
      <line>The wren has a nest that is all of her own.</line>
      <line>Swift, swift, where do you lie?</line>
      <line>I put up my feet on the top of the sky.</line>
    </verse>
  </song>
</songbook>
