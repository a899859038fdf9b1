package draft

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/data/table"
)

func dayAfter(days int) time.Time { return time.Date(2020, 1, 1+days, 0, 0, 0, 0, time.UTC) }

func dates(name string, days func(row int) int) *table.Column {
	return texts(name, func(row int) string { return dayAfter(days(row)).Format("02/01/2006") })
}

func whole(name string, from int, value func(row int) int) *table.Column {
	return numbers(name, func(row int) float64 { return float64(from + value(row)) })
}

func rising(row int) int { return row }

// drawn gives each row one of so many values, by chance.
func drawn(values int) func(row int) int {
	return func(row int) int { return rand.New(rand.NewPCG(uint64(row), 7)).IntN(values) }
}

func TestWhichColumnsAreTheTime(t *testing.T) {
	order := rand.New(rand.NewPCG(1, 2)).Perm(madeRows)
	shuffled := func(row int) int { return order[row] }
	seconds := func(row int) int { return int(dayAfter(drawn(900)(row)).Unix()) }
	packed := func(row int) int {
		day := dayAfter(shuffled(row))
		return day.Year()*1e4 + int(day.Month())*100 + day.Day()
	}
	gapped := texts("date", func(row int) string { return strings.Repeat(dayAfter(row).Format(time.DateOnly), min(row, 1)) })
	type columns = []*table.Column
	for name, c := range map[string]struct {
		columns columns
		// want is the time, or else a part of the reason against it.
		want     string
		features int
	}{
		"rising":             {columns{dates("d", rising)}, "d", 1},
		"falling":            {columns{dates("d", func(row int) int { return -row / 2 })}, "d", 1},
		"shuffled":           {columns{dates("Datum", drawn(900))}, "Datum", 1},
		"the better of two":  {columns{dates("shipped", drawn(900)), dates("OrderDate", drawn(800))}, "OrderDate", 2},
		"beside a birth":     {columns{dates("dob", rising), dates("seen", drawn(900))}, "seen", 2},
		"sorted by joining":  {columns{dates("joined", rising)}, "joined", 1},
		"months":             {columns{texts("m", func(row int) string { return dayAfter(9 * row).Format("2006-01") })}, "m", 0},
		"firsts of months":   {columns{texts("m", func(row int) string { return fmt.Sprintf("01/%02d/%d", 1+row%12, 2000+row/12) })}, "m", 0},
		"quarters":           {columns{texts("q", func(row int) string { return fmt.Sprintf("%dQ%d", 1990+row/4, 1+row%4) })}, "q", 0},
		"Unix seconds":       {columns{whole("created_at", 0, seconds)}, "created_at", 1},
		"Unix milliseconds":  {columns{whole("ts", 0, func(row int) int { return 1000 * seconds(row) })}, "ts", 0},
		"packed dates":       {columns{whole("k", 0, packed)}, "k", 1},
		"spreadsheet days":   {columns{whole("date", 44000, drawn(900))}, "date", 0},
		"day numbers":        {columns{whole("day", 0, shuffled)}, "day", 0},
		"years of a panel":   {columns{whole("Year", 2000, func(row int) int { return row % 12 })}, "Year", 0},
		"years of sales":     {columns{whole("year_sold", 2000, drawn(15))}, "year_sold", 0},
		"steps":              {columns{whole("t", 0, rising)}, "t", 0},
		"few dates":          {columns{dates("d", func(row int) int { return 20 + row/25 })}, "only 4 different", 1},
		"a gap":              {columns{gapped}, "some rows lack it", 1},
		"births":             {columns{dates("BirthDate", rising)}, "a trait of the row", 1},
		"shuffled joining":   {columns{dates("joined", drawn(900))}, "a trait of the row", 1},
		"years of building":  {columns{whole("Year_Built", 1900, rising)}, "a trait of the row", 0},
		"years of cars":      {columns{whole("year", 2000, drawn(20))}, "a trait or a duration", 0},
		"days of the month":  {columns{whole("day", 1, drawn(31))}, "a trait or a duration", 0},
		"times of survival":  {columns{whole("time", 0, func(row int) int { return row * row / 9 })}, "a trait or a duration", 0},
		"months within year": {columns{whole("year", 2000, func(row int) int { return row / 12 }), whole("month", 1, func(row int) int { return row % 12 })}, "start over", 0},
		"telephone numbers":  {columns{whole("phone", 0, seconds)}, "", 0},
		"amounts":            {columns{numbers("sales_to_date", func(row int) float64 { return math.Sqrt(float64(row)) })}, "", 0},
		"durations":          {columns{whole("lead_time", 0, drawn(300))}, "", 0},
	} {
		d := studied(t, Given{Label: "y"}, append(c.columns, label(), measures("x")[0])...)
		p := parse(t, d)
		reasons := fmt.Sprint(d.notTimes)
		right := p.Split.Time == c.want
		if p.Split.Time == "" && c.want != "" {
			right = strings.Contains(c.want, " ") && strings.Contains(string(d.Text()), c.want)
		}
		if !right || c.want == "" && reasons != "[]" || len(p.Features) != c.features {
			t.Errorf("%s: want %q and %d features, got\n%s", name, c.want, c.features, d.Text())
		}
	}
}

func TestATableOfUnitsAndTimes(t *testing.T) {
	ids := whole("patient_id", 0, func(row int) int { return row / 10 })
	visits := dates("visit", func(row int) int { return 7 * (row % 10) })
	diagnosis := texts("y", func(row int) string { return fmt.Sprint(row / 10 % 2) })
	for name, c := range map[string]struct {
		label, date     *table.Column
		given, time, by string
	}{
		"a panel":                 {label(), visits, "", "visit", ""},
		"one label for each unit": {diagnosis, visits, "", "", "patient_id"},
		"one date for each unit":  {label(), dates("visit", func(row int) int { return row / 10 * 7 }), "", "", "patient_id"},
		"no time is wanted":       {label(), visits, NoTime, "", "patient_id"},
		"a time is wanted":        {diagnosis, visits, "visit", "visit", "patient_id"},
	} {
		d := studied(t, Given{Label: "y", Time: c.given}, c.label, ids, c.date, measures("x")[0])
		if s := parse(t, d).Split; s.Time != c.time || s.By != c.by {
			t.Errorf("%s: got\n%s", name, d.Text())
		}
	}
}

func TestAGivenSplitHasATimeOnlyIfItFollowsIt(t *testing.T) {
	set := texts("set", func(row int) string { return []string{"train", "test"}[row/80] })
	for want, days := range map[string]func(int) int{"date": rising, "": drawn(900)} {
		if got := drafted(t, label(), set, dates("date", days), measures("x")[0]).Split.Time; got != want {
			t.Errorf("got the time %q, want %q", got, want)
		}
	}
}
