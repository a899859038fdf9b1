package prepare

import (
	"strconv"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/corpus/crowd"
)

// The columns in which tandem labels says how a label was settled.
const (
	judgesColumn = "judges"
	statusColumn = "status"
)

// A verdict is a row of data.labels. Its judges are as in layout.Rows.
type verdict struct {
	label  string
	judges int32
}

// judgesOf reads a row of data.labels. Another tool's column of that name may hold anything, and then says nothing.
func judgesOf(t *table.Table, row int) int32 {
	cell := func(name string) (text string) {
		if column := t.Column(name); column != nil {
			text, _ = column.Text(row)
		}
		return text
	}
	judges, err := strconv.ParseUint(cell(judgesColumn), 10, 31)
	switch {
	case err != nil:
		return 0
	case cell(statusColumn) == string(crowd.Drawn):
		return dataset.Drawn
	}
	return int32(judges)
}
