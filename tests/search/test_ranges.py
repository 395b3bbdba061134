from tests.shelf import Shelf


def test_a_range_of_years_is_about_the_years_of_compact_dates(tmp_path):
    shelf = Shelf(tmp_path).add(
        "<d><date>20150304</date><date>20210101</date><date>2015</date></d>"
    )
    assert shelf.texts("date:[2015 TO 2015]") == ["2015", "20150304"]
    assert shelf.texts("date:[2016 TO *]") == ["20210101"]
    assert shelf.texts("date:[20150101 TO 20151231]") == ["20150304"]


def test_a_number_that_only_looks_like_a_date_stays_a_number(tmp_path):
    shelf = Shelf(tmp_path).add("<d><n>20150304</n><n>31415926</n><n>7</n></d>")
    assert shelf.texts("n:[5000 TO *]") == ["20150304", "31415926"]


def test_an_element_with_no_text_has_the_range_of_its_attribute(tmp_path):
    shelf = Shelf(tmp_path).add('<p>born <date when="1950-06-01"/></p>')
    assert shelf.search("date:[1950-05 TO 1950-06]").total == 1
    assert shelf.search("date:[1950-07 TO *]").total == 0
