from accounts.availability.time_zones import known_zones, zone_choices


def test_zones_are_listed_by_country_with_a_city_only_where_it_is_needed():
    labels = dict(zone_choices("UTC"))

    assert labels["Asia/Bangkok"] == "Thailand"
    assert labels["America/New_York"] == "United States: New York"
    assert "Asia/Saigon" not in labels
    assert set(labels) <= known_zones()
    assert list(labels.values()) == sorted(set(labels.values()))


def test_an_old_name_that_a_browser_gave_takes_the_place_of_the_new_one():
    assert [zone for zone, label in zone_choices("Asia/Saigon") if label == "Vietnam"] == ["Asia/Saigon"]
    assert dict(zone_choices("Etc/GMT-7"))["Etc/GMT-7"] == "Etc/GMT-7"
    assert dict(zone_choices("Etc/UTC"))["UTC"] == "UTC"
    assert "Asia/Ho_Chi_Minh" in dict(zone_choices("UTC"))
