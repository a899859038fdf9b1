package tablefile

import (
	"encoding/binary"
	"math/big"
	"time"

	"github.com/apache/arrow/go/v15/arrow/float16"
	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"
)

// noValues is an empty page of c's, with which to ask parquetScalars about the type.
func noValues(c *parquet.Column) encoding.Values {
	if !c.Leaf() || isParquetNull(c) {
		return encoding.Values{}
	}
	return c.Type().NewValues(nil, nil)
}

func logicalType(c *parquet.Column) format.LogicalTypeValue {
	if logical := c.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func isParquetNull(c *parquet.Column) bool {
	_, null := logicalType(c).(*format.NullType)
	return null
}

// parquetScalars interprets the values of one of c's pages.
func parquetScalars(c *parquet.Column, data encoding.Values) scalars {
	if !c.Leaf() {
		return scalars{}
	}
	switch logical := logicalType(c).(type) {
	case *format.NullType:
		return nullScalars
	case *format.DecimalType:
		return decimalScalars(logical.Scale, unscaledValues(data))
	case *format.DateType:
		return timeScalars(data.Int32(), day, dateLayout)
	case *format.TimeType:
		if data.Kind() == encoding.Int32 {
			return timeScalars(data.Int32(), time.Millisecond, clockLayout)
		}
		return timeScalars(data.Int64(), logical.Unit.Value.Duration(), clockLayout)
	case *format.TimestampType:
		return timeScalars(data.Int64(), logical.Unit.Value.Duration(), timestampLayout(logical.IsAdjustedToUTC))
	case *format.IntType:
		if !logical.IsSigned && data.Kind() == encoding.Int32 {
			return unsignedScalars(data.Uint32())
		} else if !logical.IsSigned {
			return unsignedScalars(data.Uint64())
		}
	case *format.Float16Type:
		value := byteValues(data)
		return floatScalars(32, func(i int) float64 { return halfFloat(binary.LittleEndian.Uint16(value(i))) })
	case *format.UUIDType:
		value := byteValues(data)
		return stringScalars(func(i int) string { return uuid.UUID(value(i)).String() })
	}
	return physicalScalars(data)
}

func halfFloat(bits uint16) float64 { return float64(float16.FromBits(bits).Float32()) }

func physicalScalars(data encoding.Values) scalars {
	switch data.Kind() {
	case encoding.Boolean:
		bits := data.Boolean()
		return boolScalars(func(i int) bool { return bits[i/8]>>(i%8)&1 == 1 })
	case encoding.Int32:
		return signedScalars(data.Int32())
	case encoding.Int64:
		return signedScalars(data.Int64())
	case encoding.Float:
		values := data.Float()
		return floatScalars(32, func(i int) float64 { return float64(values[i]) })
	case encoding.Double:
		values := data.Double()
		return floatScalars(64, func(i int) float64 { return values[i] })
	case encoding.Int96: // Spark's and Impala's timestamps: nanoseconds, then a Julian day
		const julian1970 = 2440588
		values := data.Int96()
		return scalars{text: func(dst []byte, i int) []byte {
			midnight := (int64(values[i][2]) - julian1970) * int64(day/time.Second)
			return time.Unix(midnight, values[i].Int64()).UTC().AppendFormat(dst, localLayout)
		}}
	}
	return stringScalars(byteValues(data))
}

func byteValues(data encoding.Values) func(i int) []byte {
	if data.Kind() == encoding.FixedLenByteArray {
		all, size := data.FixedLenByteArray()
		return func(i int) []byte { return all[i*size : (i+1)*size] }
	}
	all, offsets := data.ByteArray()
	return func(i int) []byte { return all[offsets[i]:offsets[i+1]] }
}

// unscaledValues reads a decimal's integers, which in byte arrays are big-endian two's complement.
func unscaledValues(data encoding.Values) func(i int) *big.Int {
	switch data.Kind() {
	case encoding.Int32:
		return func(i int) *big.Int { return big.NewInt(int64(data.Int32()[i])) }
	case encoding.Int64:
		return func(i int) *big.Int { return big.NewInt(data.Int64()[i]) }
	}
	value := byteValues(data)
	return func(i int) *big.Int {
		digits := value(i)
		n := new(big.Int).SetBytes(digits)
		if len(digits) > 0 && digits[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
		return n
	}
}
