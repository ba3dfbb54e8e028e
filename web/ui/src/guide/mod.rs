//! Ways in for a newcomer: the welcome, the tour and the data sets. None of them touches a key that exists.

pub(crate) mod datasets;
pub(crate) mod samples;
pub(crate) mod tour;
pub(crate) mod welcome;

/// A calendar month in the visitor's time zone.
#[derive(Clone, Copy)]
struct Month {
    year: u32,
    /// From 1.
    number: u32,
}

impl Month {
    fn current() -> Self {
        let now = js_sys::Date::new_0();
        Self { year: now.get_full_year(), number: now.get_month() + 1 }
    }

    fn previous(self) -> Self {
        if self.number == 1 {
            Self { year: self.year - 1, number: 12 }
        } else {
            Self { number: self.number - 1, ..self }
        }
    }

    fn days(self) -> u32 {
        js_sys::Date::new_with_year_month_day(self.year, self.number as i32, 0).get_date()
    }

    /// `yyyyMM`, by which the bitmap's drawing knows a month.
    fn stamp(self) -> u32 {
        self.year * 100 + self.number
    }
}
