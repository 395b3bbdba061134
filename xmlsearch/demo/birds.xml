<?xml version="1.0" encoding="UTF-8"?>
<birds>
  <bird season="summer">
    <name>Swift</name>
    <latin>Apus apus</latin>
    <haunt><name>The chapel roof</name></haunt>
    <notes>The last to arrive in the spring migration, and the first to leave. It eats, drinks and sleeps on the wing. Six pairs nest under the chapel eaves and scream through the evening service.</notes>
  </bird>
  <bird season="summer">
    <name>Puffin</name>
    <latin>Fratercula arctica</latin>
    <haunt><name>Puffin Rock</name></haunt>
    <notes>Lays one egg in a burrow at the top of the north cliffs, and feeds its chick on sand eels, a dozen to the beakful. The seabird colony had four thousand pairs at the last count.</notes>
  </bird>
  <bird season="summer">
    <name>Storm Petrel</name>
    <latin>Hydrobates pelagicus</latin>
    <haunt><name>The lighthouse wall</name></haunt>
    <notes>No heavier than a letter, yet it rides out any storm. It comes to its nest only after dark, and purrs there over a single egg. Sailors say that it brings the gale; it says nothing of sailors.</notes>
  </bird>
  <bird season="all year">
    <name>Grey Heron</name>
    <latin>Ardea cinerea</latin>
    <haunt><name>Swift Sound</name></haunt>
    <notes>Stands in the harbour at low tide like a man waiting for the mail steamer. One has learned to visit the curing yard, where it is thrown herring and called the Inspector.</notes>
  </bird>
  <bird season="summer">
    <name>Arctic Tern</name>
    <latin>Sterna paradisaea</latin>
    <haunt><name>Black Reef</name></haunt>
    <notes>Its spring migration starts at the other end of the world. It dives for sand eels, and at anyone who comes near its nest or its chick. Visitors to the seabird colony should wear a hat.</notes>
  </bird>
  <bird season="all year">
    <name>Wren</name>
    <latin>Troglodytes troglodytes</latin>
    <haunt><name>The bakehouse yard</name></haunt>
    <notes>The smallest bird on the island and, after the fog bell, the loudest thing. It lines its nest with blue wool stolen from the knitting, and winters in the peat stack on crumbs of oat bread.</notes>
  </bird>
  <bird season="summer">
    <name>Gannet</name>
    <latin>Morus bassanus</latin>
    <haunt><name>The north cliffs</name></haunt>
    <notes>Folds its wings and falls on the shoal like a thrown knife. The herring fleet shoots its drift nets where the gannets dive. Each nest on the north cliffs holds one egg, which is warmed under the feet.</notes>
  </bird>
  <bird season="passage">
    <name>Alpine Swift</name>
    <latin>Tachymarptis melba</latin>
    <haunt><name>The lighthouse gallery</name></haunt>
    <notes>Seen once, in the spring migration of 1897, blown far off course by a gale. It circled the great lens all night. The keeper wrote it down as “one swift, too large”.</notes>
  </bird>
</birds>
