package source

import (
	"errors"
	"fmt"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/spelling"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// join puts the views of one split side by side, in the order of the first one's rows.
func (o *Opened) join(views []*table.Table, id string) (*table.Table, error) {
	if len(views) == 1 {
		return views[0], nil
	}
	var err error
	if id == "" {
		err = o.checkLengths(views)
	} else {
		err = o.alignByID(views, id)
	}
	if err == nil {
		err = o.checkShared(views, id)
	}
	if err != nil {
		return nil, err
	}
	return table.SideBySide(views), nil
}

func (o *Opened) checkLengths(views []*table.Table) (err error) {
	for i, t := range views {
		if first := views[0]; t.Rows != first.Rows {
			unequal := advice.Errorf("%s has %d rows and %s has %d, so they cannot be joined by row order: "+
				"make them equal, or name a column of ids in %v",
				t.Path, t.Rows, first.Path, first.Rows, advice.Key("id"))
			err = errors.Join(err, o.blame(o.files[i].key, "%w", rowOrderError{unequal}))
		}
	}
	return err
}

// alignByID gives every view the order of the first.
func (o *Opened) alignByID(views []*table.Table, id string) (err error) {
	rows := make([]map[string]int32, len(views))
	for i, t := range views {
		if t.Column(id) == nil {
			err = errors.Join(err, o.blame("data.id",
				"%s has no column %q to be joined by: add it, or run without %v to join by row order",
				t.Path, id, advice.Key("id")))
			continue
		}
		var idErr error
		rows[i], idErr = rowsByID(t, id)
		err = errors.Join(err, idErr)
	}
	if err != nil {
		return err
	}
	for i := 1; i < len(views); i++ {
		order, lacking := match(views[0], id, views[i], rows[i])
		_, extra := match(views[i], id, views[0], rows[0])
		err = errors.Join(err, lacking, extra)
		if err == nil {
			views[i] = views[i].Take(order)
		}
	}
	return err
}

func rowsByID(t *table.Table, id string) (map[string]int32, error) {
	ids, rows := t.Column(id), make(map[string]int32, t.Rows)
	for row := range t.Rows {
		text, given := ids.Text(row)
		if !given {
			return nil, fmt.Errorf("%s: the id %q is missing, and the files are joined by it: fill it in, "+
				"or remove the row", t.Place(row), id)
		}
		if first, repeated := rows[text]; repeated {
			return nil, fmt.Errorf("%s: the id %.60q is also that of %s, and the files are joined by it: "+
				"keep one row for each id", t.Place(row), text, t.Place(int(first)))
		}
		rows[text] = int32(row)
	}
	return rows, nil
}

// match finds each of t's ids among the rows of another table.
func match(t *table.Table, id string, other *table.Table, rows map[string]int32) ([]int32, error) {
	ids, order := t.Column(id), make([]int32, t.Rows)
	var unmatched []int
	for row := range order {
		text, _ := ids.Text(row)
		otherRow, found := rows[text]
		order[row] = otherRow
		if !found {
			unmatched = append(unmatched, row)
		}
	}
	if len(unmatched) == 0 {
		return order, nil
	}
	text, _ := ids.Text(unmatched[0])
	return nil, fmt.Errorf("%s: %s has no row with the id %.60q%s: add one there, or remove this one",
		t.Place(unmatched[0]), other.Path, text, Likewise(len(unmatched)-1, "other id"))
}

// checkShared refuses views that disagree on a column such as the label, as they do if their rows are not the same.
func (o *Opened) checkShared(views []*table.Table, id string) error {
	fix := errors.New("correct one")
	if id == "" {
		fix = rowOrderError{advice.Errorf(
			"give the files the same order of rows, or name a column of ids in %v", advice.Key("id"))}
	}
	for _, name := range o.Shared {
		first := views[o.owner[name]]
		want := first.Column(name)
		for _, t := range views {
			got := t.Column(name)
			for row := 0; got != nil && got != want && row < t.Rows; row++ {
				a, _ := got.Text(row)
				if b, _ := want.Text(row); a != b && spelling.FoldLabel(a) != spelling.FoldLabel(b) {
					return advice.Errorf("%s: %q is %.60q here and %.60q in %s: %w",
						t.Place(row), name, a, b, first.Place(row), fix)
				}
			}
		}
	}
	return nil
}
