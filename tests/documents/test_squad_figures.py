from pages import TEST_A, jobs, lab, look_at, stage_rows


def test_no_mean_is_drawn_from_the_few_who_came_back(tmp_path):
    visits = {"Ann": 3, "Bob": 2, "Cat": 1, "Dan": 1}
    rows = "".join(
        stage_rows(name, test + 1, TEST_A, 1 + number / 10 + test / 50)
        for number, (name, count) in enumerate(visits.items())
        for test in range(count)
    )
    assert "2 to 4 for each line" in look_at(jobs(lab(tmp_path, rows))["summary.pdf"]).text
