<?xml version="1.0" encoding="UTF-8"?>
<correspondence>
  <letter date="1884-05-02">
    <subject>The new lens</subject>
    <sender><name>Émile Martin</name></sender>
    <recipient><name>Ada Swift</name></recipient>
    <text>
      <p>Madame, the great lens has a thousand glass prisms, and I am fond of each. Polish them with soft leather. Wind the clockwork every two hours, and trim the wick before it smokes.</p>
      <p>On no account is the goat to enter the lighthouse.</p>
    </text>
  </letter>
  <letter date="1884-06-10">
    <subject>The goat</subject>
    <sender><name>Ada Swift</name></sender>
    <recipient><name>Émile Martin</name></recipient>
    <text>
      <p>Sir, the great lens is well and the clockwork keeps time. We need more lamp oil by the next boat, and a new rope for the fog bell.</p>
      <p>Your advice about the goat came <emph>too late</emph>. She has eaten the old rope.</p>
    </text>
  </letter>
  <letter date="1888-11-19">
    <subject>After the storm</subject>
    <sender><name>Thomas Swift</name></sender>
    <recipient><name>Rose Petrel</name></recipient>
    <text>
      <p>Dear Rose, we are all alive. The great storm put a barque on the Black Reef, and the lifeboat crew were nine hours at the oars. I never saw the wreck until the light<del>e</del>house showed it to us.</p>
      <p>Your gansey kept me warm throughout. I have been meaning to ask you something, and will come on Sunday.</p>
    </text>
  </letter>
  <letter date="1888-11-20">
    <subject>Yes</subject>
    <sender><name>Rose Petrel</name></sender>
    <recipient><name>Thomas Swift</name></recipient>
    <text>
      <p>Dear Thomas, yes. You need not wait for Sunday. Bring back the gansey, for I hear that the cable stitch is torn, and I have blue wool on the steel needles already. A coxswain should look tidy.</p>
    </text>
  </letter>
  <letter date="1889-03-04" xml:lang="no">
    <subject>Takk for hjelpen</subject>
    <sender><name>Bjørn Sørby</name></sender>
    <recipient><name>Thomas Swift</name></recipient>
    <text>
      <p>Kjære venn, takk for at dere reddet mannskapet mitt i stormen. Pianoet kan dere beholde. Datteren min, Ingrid, vil gjerne komme og se på fuglene.</p>
    </text>
  </letter>
  <letter date="1891-09-15" xml:lang="ar">
    <subject>براميل الرنجة</subject>
    <sender><name>يوسف البحّار</name></sender>
    <recipient><name>Magnus Heron</name></recipient>
    <text>
      <p>وصلت السفينة إلى ميناء الإسكندرية بسلام، ووصلت معها براميل الرنجة. البحارة يحبون الشمس هنا، ولا يريدون أن تعود السفينة قبل الربيع.</p>
    </text>
  </letter>
  <letter date="1896-08-21">
    <subject>Short of barrels</subject>
    <sender><name>Magnus Heron</name></sender>
    <recipient><name>Swift &amp; Daughters</name></recipient>
    <text>
      <p>Ladies, the herring fleet has met the largest shoal in memory, and the curing yard has run out of salt barrels. We are using the font. Please send three hundred by the mail steamer, with twine for the drift nets.</p>
    </text>
  </letter>
  <letter date="1901-06-30">
    <subject>Counting puffins</subject>
    <sender><name>Ingrid Sørby</name></sender>
    <recipient><name>Jonas Wren</name></recipient>
    <text>
      <p>I have now put my arm down every burrow on the north cliffs, and been bitten in most. Nearly all hold an egg or a chick. The sand eels are plentiful, and the seabird colony has never been larger.</p>
      <p>Thank you for the heather honey. Are the hives still tied down?</p>
    </text>
  </letter>
  <letter date="1903-04-08" xml:lang="ja">
    <subject>灯台の本について</subject>
    <sender><name>海野 燕</name></sender>
    <recipient><name>Ada Swift</name></recipient>
    <text>
      <p>ご本を読みました。私も小さな島で灯台を守っています。霧の夜には鐘を鳴らします。こちらには山羊はいませんが、猫が灯台の階段で寝ています。</p>
    </text>
  </letter>
  <letter date="1904-12-12">
    <subject>A recipe, in confidence</subject>
    <sender><name>Zoë Marten</name></sender>
    <recipient><name>Ingrid Sørby</name></recipient>
    <text>
      <p>The secret of the ginger cake is heather honey and a slow peat fire. Put it in when the oat bread comes out, and leave the bakehouse, or you will open the oven. Tell nobody; it is on page twelve of my book.</p>
    </text>
  </letter>
</correspondence>
