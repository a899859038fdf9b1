package surround

import (
	"fmt"
	"math"
	"time"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/corpus/evidence"
	"github.com/tandem-fs/tandem/plan"
)

// archiveNames go with what captures.figures returns. All but the first need the question's date.
var archiveNames = [...]string{"captures", "first", "last", "same_day", "same_month", "same_year"}

type archiveFigures = [len(archiveNames)]float64

// captures sums up the histories of some hits.
type captures struct {
	// failed says that a lookup failed, so that no sum is known.
	failed                       bool
	count                        float64
	first, last                  time.Time
	sameDay, sameMonth, sameYear float64
}

func archiveColumns(f plan.Feature, t *table.Table, dates []*timestamp) ([]*table.Column, error) {
	parse := func(cell string) (evidence.Archive, error) { return evidence.ParseArchive([]byte(cell)) }
	archives, err := readCells(t, f.Archive, parse)
	if err != nil {
		return nil, err
	}
	rows := make([]*[evidence.MaxHits]archiveFigures, t.Rows)
	for row, archive := range archives {
		if archive == nil {
			continue
		}
		rows[row] = new([evidence.MaxHits]archiveFigures)
		var sum captures
		for k := range evidence.MaxHits {
			if k < len(archive.Hits) {
				sum.add(archive.Hits[k], dates[row])
			}
			rows[row][k] = sum.figures(dates[row])
		}
	}
	names := archiveNames[:]
	if f.Date == "" {
		names = names[:1]
	}
	var columns []*table.Column
	for figure, name := range names {
		for k := range evidence.MaxHits {
			pick := func(row *[evidence.MaxHits]archiveFigures) float64 { return row[k][figure] }
			columns = append(columns, numbers(fmt.Sprintf("%s.%s.%d", f.Name, name, k+1), rows, pick))
		}
	}
	return columns, nil
}

func (c *captures) add(history evidence.History, asked *timestamp) {
	c.failed = c.failed || history == nil
	for text, count := range history {
		captured, _ := time.Parse(time.DateOnly, text) // ParseArchive has checked it
		if c.count == 0 || captured.Before(c.first) {
			c.first = captured
		}
		if c.count == 0 || captured.After(c.last) {
			c.last = captured
		}
		n := float64(count)
		c.count += n
		if asked == nil {
			continue
		}
		if captured.Day() == asked.Day() {
			c.sameDay += n
		}
		if captured.Month() == asked.Month() {
			c.sameMonth += n
		}
		if captured.Year() == asked.Year() {
			c.sameYear += n
		}
	}
}

func (c *captures) figures(asked *timestamp) archiveFigures {
	unknown := math.NaN()
	switch {
	case c.failed:
		return archiveFigures{unknown, unknown, unknown, unknown, unknown, unknown}
	case asked == nil:
		return archiveFigures{c.count, unknown, unknown, unknown, unknown, unknown}
	case c.count == 0:
		return archiveFigures{0, unknown, unknown, 0, 0, 0}
	}
	return archiveFigures{c.count, asked.daysFrom(c.first), asked.daysFrom(c.last), c.sameDay, c.sameMonth, c.sameYear}
}

// daysFrom returns the distance to a day's start in UTC, in either direction.
func (m *timestamp) daysFrom(other time.Time) float64 {
	const secondsPerDay = 24 * 60 * 60
	midnight := time.Date(m.Year(), m.Month(), m.Day(), 0, 0, 0, 0, time.UTC)
	return math.Abs(float64((midnight.Unix() - other.Unix()) / secondsPerDay))
}
