package surround

import (
	"fmt"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// dateColumns are text, so that each value is a feature: December is not twelve Januaries.
func dateColumns(name string, dates []*timestamp) []*table.Column {
	day := func(part, layout string) *table.Column {
		return texts(name+"."+part, dates, func(m *timestamp) string { return m.Format(layout) })
	}
	clock := func(part, layout string) *table.Column {
		return texts(name+"."+part, dates, func(m *timestamp) string {
			if !m.hasTime {
				return ""
			}
			return m.Format(layout)
		})
	}
	return []*table.Column{
		day("day", "02"), day("month", "01"), day("year", "2006"),
		clock("hour", "15"), clock("minute", "04"), clock("am_pm", "pm"),
		day("weekday", "Monday"), day("day_of_year", "002"),
		texts(name+".week", dates, func(m *timestamp) string { return fmt.Sprintf("%02d", m.week()) }),
	}
}
