package tablefile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/tandem-fs/tandem/internal/data/table"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/tandem-fs/tandem/internal/data/arrowipc"
)

func (r *reading) readArrow(ctx context.Context) error {
	data, err := r.whole()
	if err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte("FEA1")) {
		return fmt.Errorf("%s is Feather version 1; save it as version 2", r.Path)
	}
	schema, err := arrowipc.Schema(data)
	if err != nil {
		return r.damaged(err)
	}
	fields, err := r.declareAll(schema.NumFields(), func(i int) string { return schema.Field(i).Name })
	if err != nil || r.namesOnly {
		return err
	}
	_, records, err := arrowipc.Decode(data, int(maxUnpacked(r.size)))
	if errors.Is(err, arrowipc.ErrTooLarge) {
		return r.checkUnpacked(math.MaxInt64, r.size)
	} else if err != nil {
		return r.damaged(err)
	}
	rows := int64(0)
	for _, record := range records {
		rows += min(max(record.NumRows(), 0), maxRows+1)
	}
	err = cmp.Or(r.checkRows(rows), r.checkUnpacked(valueBytes*rows*int64(len(fields)), r.size))
	if err != nil || rows == 0 {
		return err
	}
	r.Rows = int(rows)
	return r.makeColumns(ctx, len(fields), func(i int) (*table.Column, error) {
		f := fields[i]
		if arrowDepth(schema.Field(f.index).Type) > maxNesting {
			return nil, tooDeep(r.Path)
		}
		chunks := make([]arrow.Array, len(records))
		for j, record := range records {
			chunks[j] = record.Column(f.index)
		}
		b, err := r.arrowColumn(f.name, chunks, f.want)
		if errors.Is(err, errUnsupported) {
			return nil, r.unsupported(f.name, schema.Field(f.index).Type)
		} else if err != nil {
			return nil, err
		}
		return r.finishTyped(b, f.want)
	})
}

func arrowDepth(kind arrow.DataType) (depth int) {
	if nested, ok := kind.(arrow.NestedType); ok {
		for _, f := range nested.Fields() {
			depth = max(depth, arrowDepth(f.Type))
		}
	}
	return depth + 1
}

func (r *reading) arrowColumn(name string, chunks []arrow.Array, want table.Kind) (*table.Builder, error) {
	switch first := chunks[0].(type) {
	case array.ListLike:
		b := table.NewBuilder(name, table.Bag, r.Rows)
		for _, chunk := range chunks {
			if err := addArrowLists(b, chunk.(array.ListLike)); err != nil {
				return nil, err
			}
		}
		return b, nil
	case *array.Struct:
		return bagOfFields(name, r.Rows, first.NumField(), func(i int) (*table.Builder, error) {
			b := table.NewBuilder(first.DataType().(*arrow.StructType).Field(i).Name, table.Number, r.Rows)
			for _, chunk := range chunks {
				values := arrowScalars(chunk.(*array.Struct).Field(i))
				if values.number == nil {
					return nil, errUnsupported
				}
				b.Numbers = numbersOf(b.Numbers, withNulls(chunk, values), chunk.Len(), false)
			}
			return b, nil
		})
	}
	sample := arrowScalars(chunks[0])
	if sample.text == nil {
		return nil, errUnsupported
	}
	b := table.NewBuilder(name, sample.kind(want), r.Rows)
	var text []byte
	for _, chunk := range chunks {
		values := arrowScalars(chunk)
		if b.Kind == table.Number {
			b.Numbers = numbersOf(b.Numbers, values, chunk.Len(), false)
			continue
		}
		for i := range chunk.Len() {
			text = values.text(text[:0], i)
			b.AddText(text)
		}
	}
	return b, nil
}

// addArrowLists adds rows that are lists of strings, or maps to numbers.
func addArrowLists(b *table.Builder, lists array.ListLike) error {
	items := lists.ListValues()
	value := func(int) float64 { return 1 }
	pairs, isMap := items.(*array.Struct)
	isMap = isMap && lists.DataType().ID() == arrow.MAP
	if isMap {
		items, value = pairs.Field(0), arrowScalars(pairs.Field(1)).number
	}
	keys := arrowScalars(items)
	if keys.text == nil || value == nil || !isMap && keys.number != nil && items.DataType().ID() != arrow.NULL {
		return errUnsupported
	}
	var text []byte
	for row := range lists.Len() {
		if lists.IsValid(row) {
			start, end := lists.ValueOffsets(row)
			for i := int(start); i < int(end); i++ {
				text = keys.text(text[:0], i)
				if len(text) > 0 || !isArrowNull(items, i) {
					b.AddEntry(b.Code(text), value(i))
				}
			}
		}
		b.EndRow()
	}
	return nil
}

func isArrowNull(a arrow.Array, i int) bool {
	if d, ok := a.(*array.Dictionary); ok && a.IsValid(i) {
		return isArrowNull(d.Dictionary(), d.GetValueIndex(i))
	}
	return a.IsNull(i) || a.DataType().ID() == arrow.NULL
}
