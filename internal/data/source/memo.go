package source

import (
	"context"
	"reflect"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
)

// A Memo saves parsing a table twice in a row. It serves only a reading that asks exactly what the first did,
// since a reader may judge a column by the others that it reads. A nil Memo saves nothing.
type Memo struct {
	opened   *Opened
	requests []request
	table    *table.Table
	rows     [len(Splits)]int
}

// A request is what a reading asks of one column.
type request struct {
	name                     string
	kind                     table.Kind
	skip, inferred, verbatim bool
}

func (o *Opened) requests(opts tablefile.Options) (requests []request) {
	for _, name := range o.Names {
		r := request{name: name, skip: opts.Skip(name), verbatim: name == opts.Verbatim}
		if !r.skip {
			r.kind = opts.Kind(name)
			r.inferred = opts.Inferred != nil && opts.Inferred(name)
		}
		requests = append(requests, r)
	}
	return requests
}

// Keep is o.Read, and remembers the table. The caller must not change it.
func (m *Memo) Keep(ctx context.Context, o *Opened, opts tablefile.Options) (*table.Table, [len(Splits)]int, error) {
	*m = Memo{}
	t, rows, err := o.Read(ctx, opts)
	if err == nil {
		*m = Memo{opened: o, requests: o.requests(opts), table: t, rows: rows}
	}
	return t, rows, err
}

// Read is o.Read, but hands over the remembered table if that is what it would give. Either way it forgets it.
func (m *Memo) Read(ctx context.Context, o *Opened, opts tablefile.Options) (*table.Table, [len(Splits)]int, error) {
	if m == nil {
		return o.Read(ctx, opts)
	}
	if m.opened == nil || !reflect.DeepEqual(m.opened.Files, o.Files) || !slices.Equal(m.requests, o.requests(opts)) {
		*m = Memo{}
		return o.Read(ctx, opts)
	}
	kept := *m
	*m = Memo{}
	o.Notes = kept.opened.Notes
	o.Units = kept.opened.Units
	o.files = kept.opened.files
	return kept.table, kept.rows, nil
}
