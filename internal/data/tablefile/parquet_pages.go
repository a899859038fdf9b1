package tablefile

import (
	"errors"
	"io"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/table"

	"github.com/parquet-go/parquet-go"
)

// A decoder appends n values to dst. distinct promises that few of them, if any, repeat.
type decoder[T any] func(dst []T, s scalars, n int, distinct bool) []T

func numbersOf(dst []float64, s scalars, n int, _ bool) []float64 {
	for i := range n {
		dst = append(dst, s.number(i))
	}
	return dst
}

// codesIn decodes strings to their codes in b.
func codesIn(b *table.Builder) decoder[int32] {
	return func(dst []int32, s scalars, n int, distinct bool) []int32 {
		var text []byte
		for i := range n {
			text = s.text(text[:0], i)
			switch {
			case len(text) == 0 && b.Kind == table.Text:
				dst = append(dst, table.NoKey)
			case distinct:
				dst = append(dst, b.AddKey(text))
			default:
				dst = append(dst, b.Code(text))
			}
		}
		return dst
	}
}

// eachPage hands use each page of a leaf with its non-null values. A dictionary is decoded
// once, and its pages are only looked up in it.
func eachPage[T any](c parquetLeaf, decode decoder[T], use func(page parquet.Page, values []T)) (err error) {
	pages := c.Pages()
	defer func() { err = errors.Join(err, pages.Close()) }()
	var (
		dictionary    parquet.Dictionary
		known, values []T
	)
	for {
		page, err := pages.ReadPage()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a page cut short
			return nil
		} else if err != nil {
			return err
		}
		n, data := int(page.NumValues()-page.NumNulls()), page.Data()
		values = slices.Grow(values[:0], n)
		if d := page.Dictionary(); n > 0 && d == nil {
			s := c.scalars(data)
			if s.text == nil {
				return errUnsupported
			}
			values = decode(values, s, n, false)
		} else if n > 0 {
			if d != dictionary {
				s := c.scalars(d.Page().Data())
				if s.text == nil {
					return errUnsupported
				}
				known = decode(make([]T, 0, d.Len()), s, d.Len(), dictionary == nil)
				dictionary = d
			}
			values = values[:n]
			for i, index := range data.Int32()[:n] {
				values[i] = known[index]
			}
		}
		use(page, values)
		parquet.Release(page)
	}
}
