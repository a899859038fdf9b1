package source

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// noteUnits keeps the units of a job's columns for its model, and holds the files of all its splits to them.
func (o *Opened) noteUnits(t *table.Table) (err error) {
	if o.plan == nil {
		return nil
	}
	for _, c := range t.Columns {
		unit, earlier := c.NamedUnit(), o.Units[c.Name]
		switch {
		case unit == "":
		case earlier == "":
			if o.Units == nil {
				o.Units = map[string]string{}
			}
			o.Units[c.Name] = unit
		case !strings.EqualFold(unit, earlier):
			err = errors.Join(err, fmt.Errorf("%s, column %q: its numbers are in %q, and another split's in %q: "+
				"give them all one unit", t.Path, c.Name, unit, earlier))
		}
	}
	return err
}
