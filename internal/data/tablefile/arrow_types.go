package tablefile

import (
	"cmp"
	"math"
	"math/big"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tandem-fs/tandem/internal/data/arrowipc"
)

// opaqueExtension marks bytes that only the system that wrote them understands.
const opaqueExtension = "arrow.opaque"

// arrowScalars interprets an array. A null is NaN, or empty.
func arrowScalars(a arrow.Array, field arrowipc.Field) scalars {
	return withNulls(a, validScalars(a, field)).describedBy(field)
}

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
func (s scalars) through(index func(i int) int) scalars {
	picked := s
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

func validScalars(a arrow.Array, field arrowipc.Field) scalars {
	if field.Extension == opaqueExtension {
		return scalars{}
	}
	switch a := a.(type) {
	case *array.Dictionary:
		return arrowScalars(a.Dictionary(), field).through(a.GetValueIndex)
	case *array.RunEndEncoded:
		return arrowScalars(a.Values(), field.Children[1]).through(a.GetPhysicalIndex)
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
		return halfScalars(func(i int) uint16 { return a.Value(i).Uint16() })
	case *array.Float32:
		return floatScalars(32, func(i int) float64 { return float64(a.Value(i)) })
	case *array.Float64:
		return floatScalars(64, a.Value)
	case *array.Decimal32:
		return arrowDecimals(a, func(i int) *big.Int { return big.NewInt(int64(a.Value(i))) })
	case *array.Decimal64:
		return arrowDecimals(a, func(i int) *big.Int { return big.NewInt(int64(a.Value(i))) })
	case *array.Decimal128:
		return arrowDecimals(a, func(i int) *big.Int { return a.Value(i).BigInt() })
	case *array.Decimal256:
		return arrowDecimals(a, func(i int) *big.Int { return a.Value(i).BigInt() })
	case *array.MonthDayNanoInterval:
		return intervalScalars(a.Len(), func(i int) (months, days int32, rest time.Duration) {
			if a.IsNull(i) {
				return 0, 0, 0
			}
			return a.Value(i).Months, a.Value(i).Days, time.Duration(a.Value(i).Nanoseconds)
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
	case *array.FixedSizeBinary:
		return fixedScalars(field, a.DataType().(*arrow.FixedSizeBinaryType).ByteWidth, a.Value)
	case interface{ Value(int) string }:
		return stringScalars(a.Value)
	case interface{ Value(int) []byte }:
		return stringScalars(a.Value)
	}
	return scalars{}
}

func arrowDecimals(a arrow.Array, unscaled func(i int) *big.Int) scalars {
	return decimalScalars(a.DataType().(arrow.DecimalType).GetScale(), unscaled)
}

// describeArrow names a type that cannot be read.
func describeArrow(kind arrow.DataType, field arrowipc.Field) string {
	if kind.ID() == arrow.INTERVAL_MONTH_DAY_NANO {
		return withMonths
	}
	return cmp.Or(field.Extension, kind.String())
}
