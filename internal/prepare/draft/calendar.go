package draft

import (
	"cmp"

	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/prepare"
	"github.com/tandem-fs/tandem/internal/prepare/units"
	"github.com/tandem-fs/tandem/internal/text/features/surround"
	"github.com/tandem-fs/tandem/plan"
)

// A timeColumn holds points in time.
type timeColumn struct {
	*table.Column
	// times has a number for each row that rises with its time, or NaN if it has none.
	times []float64
	// distinct lists the different times, ascending.
	distinct []float64
	// period is set if the column counts years, days or the like, and names no date. It is a word of its name.
	period string
	// layout is how its texts are read as dates, if they need one.
	layout string
	// feature can make the weekday and so on of a column of numbers. It is zero if nothing can.
	feature plan.Feature
}

const (
	periodWord = `(year|yr|quarter|month|week|day|period|time|step|timestep|t)`
	// An eventWord says that a period is the one in which the row arose.
	eventWord   = `(sold|sale|sales|order|purchase|transaction|survey|fiscal|calendar|report|observation|obs|visit)`
	afterPeriod = `( (no|nr|num|number|index|idx|id|` + eventWord + `))?$`
)

// The patterns match a name as units.Words returns it.
var (
	dateName   = regexp.MustCompile(`(^| )(date|datetime|time ?stamp)$|^date (id|key|num|number|index)$`)
	amountName = regexp.MustCompile(`(^| )(to|from|since|until|before|after|per|by) `) // as in sales to date
	clockName  = regexp.MustCompile(`time|date|epoch|unix|created|(^| )(at|ts|dt)$`)
	periodName = regexp.MustCompile(`^(?:\w+ )?` + periodWord + afterPeriod)
	yearName   = regexp.MustCompile(`(^| )(year|yr)( |$)`)
)

// timesInTexts returns nil unless the texts are dates, or months or quarters such as 2024-01.
// Dates that may have the day or the month first are times only if their order is the same either way.
func timesInTexts(c *table.Column, layouts []string) *timeColumn {
	if layouts == nil {
		return timesOfKeys(c, prepare.PeriodNumbers(c.Keys))
	}
	seconds := secondsOf(c.Keys, layouts[0])
	for _, other := range layouts[1:] {
		if !slices.Equal(orderOf(seconds), orderOf(secondsOf(c.Keys, other))) {
			return nil
		}
	}
	found := timesOfKeys(c, seconds)
	found.layout = layouts[0]
	return found
}

func orderOf(values []float64) []int32 {
	order := numeric.Sequence(nil, len(values))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
	return order
}

// timesOfKeys returns nil if the keys have no times.
func timesOfKeys(c *table.Column, ofKey []float64) *timeColumn {
	if len(ofKey) == 0 {
		return nil
	}
	times := slices.Repeat([]float64{math.NaN()}, c.Rows())
	for row := range times {
		if c.Offsets[row] < c.Offsets[row+1] {
			times[row] = ofKey[c.Codes[c.Offsets[row]]]
		}
	}
	return newTimeColumn(c, times)
}

// secondsOf gives NaN for a text that is no date.
func secondsOf(texts []string, layout string) []float64 {
	read, _ := surround.DateReader(layout) // it is one of dateLayouts
	seconds := slices.Repeat([]float64{math.NaN()}, len(texts))
	for i, text := range texts {
		if date, isDate := read(strings.TrimSpace(text)); isDate {
			seconds[i] = float64(date.UnixMicro()) / 1e6
		}
	}
	return seconds
}

func newTimeColumn(c *table.Column, times []float64) *timeColumn {
	distinct := slices.DeleteFunc(slices.Clone(times), math.IsNaN)
	slices.Sort(distinct)
	return &timeColumn{Column: c, times: times, distinct: slices.Compact(distinct)}
}

// timesInNumbers returns nil unless the numbers are times. Only dates such as 20240131 show that by themselves:
// any others could be amounts or codes, and need a name that says so.
func timesInNumbers(c *table.Column) *timeColumn {
	if c.Sparse != nil || !c.HasValues() {
		return nil
	}
	all := func(holds func(x float64) bool) bool {
		return !slices.ContainsFunc(c.Numbers, func(x float64) bool { return !math.IsNaN(x) && !holds(x) })
	}
	var feature plan.Feature
	var period string
	switch name := units.Words(c.Name); {
	case all(isPackedDate):
		feature = plan.Feature{Date: c.Name}
	case clockName.MatchString(name) && all(isUnixTime):
		feature = plan.Feature{Date: c.Name, Layout: "unix"}
	case clockName.MatchString(name) && all(isFinerUnixTime):
	case dateName.MatchString(name) && !amountName.MatchString(name):
	case yearName.MatchString(name) && all(isYear):
		period = "year"
	case periodName.MatchString(name) && all(isWithinYears) && !all(isWhole): // months, read as 2023.5
	case periodName.MatchString(name) && !yearName.MatchString(name) && all(isWhole):
		period = periodName.FindStringSubmatch(name)[1]
	default:
		return nil
	}
	found := newTimeColumn(c, c.Numbers)
	found.feature = feature
	found.period = period
	return found
}

func isWhole(x float64) bool { return x == math.Trunc(x) }

func isYear(x float64) bool { return isWhole(x) && isWithinYears(x) }

func isWithinYears(x float64) bool { return 1600 <= x && x <= 2100 }

// isUnixTime takes the seconds of the years from 1980 to 2100.
func isUnixTime(x float64) bool { return 3.15e8 <= x && x <= 4.1e9 }

// isFinerUnixTime takes their milliseconds, microseconds and nanoseconds.
func isFinerUnixTime(x float64) bool {
	return isUnixTime(x/1e3) || isUnixTime(x/1e6) || isUnixTime(x/1e9)
}

func isPackedDate(x float64) bool {
	if !isWhole(x) || !isYear(math.Floor(x/1e4)) {
		return false
	}
	_, err := time.Parse("20060102", strconv.Itoa(int(x)))
	return err == nil
}

// inOrder reports whether the time moves one way in four changes of five, as in a series, a log
// that is a little out of order, or the series of one unit after another. In shuffled rows it is one of two.
func (c *timeColumn) inOrder() bool {
	var rises, falls int
	for row := 1; row < len(c.times); row++ {
		if c.times[row] > c.times[row-1] {
			rises++
		} else if c.times[row] < c.times[row-1] {
			falls++
		}
	}
	return max(rises, falls) >= 4*min(rises, falls)
}

// balanced reports whether all times have equally many rows, as they do in a series or a panel, however shuffled.
func (c *timeColumn) balanced() bool {
	rows := map[float64]int{}
	for _, x := range c.times {
		rows[x]++
	}
	return !slices.ContainsFunc(c.distinct, func(x float64) bool { return rows[x] != rows[c.distinct[0]] })
}

// evenlySpaced reports whether nine in ten of the different times follow the one before at the usual distance.
func (c *timeColumn) evenlySpaced() bool {
	gaps := map[float64]int{}
	commonest := 0
	for i := 1; i < len(c.distinct); i++ {
		gap := c.distinct[i] - c.distinct[i-1]
		gaps[gap]++
		commonest = max(commonest, gaps[gap])
	}
	return 10*commonest >= 9*(len(c.distinct)-1)
}
