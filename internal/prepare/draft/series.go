package draft

import (
	"slices"
	"strings"
	"time"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/features/surround"
)

// findTime looks for a date by which the rows are in order. Such a table is a series, and a random split
// would score each row by a model that knows its neighbours.
func (d *Draft) findTime(t *table.Table) {
	if d.split != nil || d.splitByFile() || d.unit != "" {
		return
	}
	for _, f := range d.features {
		if f.Date != "" && isSeries(t.Column(f.column), f.Layout) {
			d.time = f.column
			return
		}
	}
}

// isSeries reports whether every row has a date, of which there are many, and they only rise or only fall.
func isSeries(c *table.Column, layout string) bool {
	read, err := surround.DateReader(layout)
	if err != nil || len(c.Keys) < fewestRows || len(c.Codes) < c.Rows() {
		return false
	}
	dates := make([]time.Time, len(c.Keys))
	for code, key := range c.Keys {
		date, isDate := read(strings.TrimSpace(key))
		if !isDate {
			return false
		}
		dates[code] = date
	}
	rising := func(a, b int32) int { return dates[a].Compare(dates[b]) }
	falling := func(a, b int32) int { return rising(b, a) }
	return slices.IsSortedFunc(c.Codes, rising) || slices.IsSortedFunc(c.Codes, falling)
}
