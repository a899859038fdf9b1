package tablefile

import (
	"math"
	"math/big"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
)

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
			i = index(i)
			if i < 0 {
				return math.NaN()
			}
			return s.number(i)
		}
	}
	if s.text != nil {
		picked.text = func(dst []byte, i int) []byte {
			i = index(i)
			if i < 0 {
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
		return decimalScalars(a.DataType().(arrow.DecimalType).GetScale(), func(i int) *big.Int {
			return a.Value(i).BigInt()
		})
	case *array.Decimal256:
		return decimalScalars(a.DataType().(arrow.DecimalType).GetScale(), func(i int) *big.Int {
			return a.Value(i).BigInt()
		})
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
