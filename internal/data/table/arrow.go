package table

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"time"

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
	if err := cmp.Or(r.checkRows(rows), r.checkUnpacked(valueBytes*rows*int64(len(fields)), r.size)); err != nil || rows == 0 {
		return err
	}
	r.Rows = int(rows)
	return r.makeColumns(ctx, len(fields), func(i int) (*Column, error) {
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

func (r *reading) arrowColumn(name string, chunks []arrow.Array, want Kind) (*builder, error) {
	switch first := chunks[0].(type) {
	case array.ListLike:
		b := newBuilder(name, Bag, r.Rows)
		for _, chunk := range chunks {
			if err := b.addArrowLists(chunk.(array.ListLike)); err != nil {
				return nil, err
			}
		}
		return b, nil
	case *array.Struct:
		return bagOfFields(name, r.Rows, first.NumField(), func(i int) (*builder, error) {
			b := newBuilder(first.DataType().(*arrow.StructType).Field(i).Name, Number, r.Rows)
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
	b := newBuilder(name, sample.kind(want), r.Rows)
	var text []byte
	for _, chunk := range chunks {
		values := arrowScalars(chunk)
		if b.Kind == Number {
			b.Numbers = numbersOf(b.Numbers, values, chunk.Len(), false)
			continue
		}
		for i := range chunk.Len() {
			text = values.text(text[:0], i)
			b.addText(text)
		}
	}
	return b, nil
}

// addArrowLists adds rows that are lists of strings, or maps to numbers.
func (b *builder) addArrowLists(lists array.ListLike) error {
	items := lists.ListValues()
	value := func(int) float64 { return 1 }
	pairs, isMap := items.(*array.Struct)
	if isMap = isMap && lists.DataType().ID() == arrow.MAP; isMap {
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
				if text = keys.text(text[:0], i); len(text) > 0 || !isArrowNull(items, i) {
					b.addEntry(b.keys.code(text), value(i))
				}
			}
		}
		b.endRow()
	}
	return nil
}

func isArrowNull(a arrow.Array, i int) bool {
	if d, ok := a.(*array.Dictionary); ok && a.IsValid(i) {
		return isArrowNull(d.Dictionary(), d.GetValueIndex(i))
	}
	return a.IsNull(i) || a.DataType().ID() == arrow.NULL
}

// arrowScalars interprets an array. A null is NaN, or empty.
func arrowScalars(a arrow.Array) scalars { return withNulls(a, validScalars(a)) }

func withNulls(a arrow.Array, s scalars) scalars {
	if a.NullN() == 0 {
		return s
	}
	return s.through(func(i int) int {
		if a.IsNull(i) {
			return -1
		}
		return i
	})
}

// through returns the values that index picks from s, a negative index being a null.
func (s scalars) through(index func(i int) int) (picked scalars) {
	if s.number != nil {
		picked.number = func(i int) float64 {
			if i = index(i); i < 0 {
				return math.NaN()
			}
			return s.number(i)
		}
	}
	if s.text != nil {
		picked.text = func(dst []byte, i int) []byte {
			if i = index(i); i < 0 {
				return dst
			}
			return s.text(dst, i)
		}
	}
	return picked
}

func validScalars(a arrow.Array) scalars {
	switch a := a.(type) {
	case *array.Dictionary:
		return arrowScalars(a.Dictionary()).through(a.GetValueIndex)
	case *array.Null:
		return nullScalars
	case *array.Boolean:
		return boolScalars(a.Value)
	case *array.Int8:
		return signedScalars(a.Int8Values())
	case *array.Int16:
		return signedScalars(a.Int16Values())
	case *array.Int32:
		return signedScalars(a.Int32Values())
	case *array.Int64:
		return signedScalars(a.Int64Values())
	case *array.Uint8:
		return unsignedScalars(a.Uint8Values())
	case *array.Uint16:
		return unsignedScalars(a.Uint16Values())
	case *array.Uint32:
		return unsignedScalars(a.Uint32Values())
	case *array.Uint64:
		return unsignedScalars(a.Uint64Values())
	case *array.Float16:
		return floatScalars(32, func(i int) float64 { return halfFloat(a.Value(i).Uint16()) })
	case *array.Float32:
		return floatScalars(32, func(i int) float64 { return float64(a.Value(i)) })
	case *array.Float64:
		return floatScalars(64, a.Value)
	case *array.Decimal128:
		return decimalScalars(a.DataType().(arrow.DecimalType).GetScale(), func(i int) *big.Int { return a.Value(i).BigInt() })
	case *array.Decimal256:
		return decimalScalars(a.DataType().(arrow.DecimalType).GetScale(), func(i int) *big.Int { return a.Value(i).BigInt() })
	case *array.Duration: // a count of its unit, as in Parquet
		return signedScalars(arrow.GetData[int64](arrow.GetBytes(a.DurationValues())))
	case *array.Date32:
		return timeScalars(a.Date32Values(), day, dateLayout)
	case *array.Date64:
		return timeScalars(a.Date64Values(), time.Millisecond, dateLayout)
	case *array.Time32:
		return timeScalars(a.Time32Values(), a.DataType().(*arrow.Time32Type).Unit.Multiplier(), clockLayout)
	case *array.Time64:
		return timeScalars(a.Time64Values(), a.DataType().(*arrow.Time64Type).Unit.Multiplier(), clockLayout)
	case *array.Timestamp:
		kind := a.DataType().(*arrow.TimestampType)
		return timeScalars(a.TimestampValues(), kind.Unit.Multiplier(), timestampLayout(kind.TimeZone != ""))
	case interface{ Value(int) string }:
		return stringScalars(a.Value)
	case interface{ Value(int) []byte }:
		return stringScalars(a.Value)
	}
	return scalars{}
}
