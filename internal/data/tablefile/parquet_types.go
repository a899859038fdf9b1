package tablefile

import (
	"encoding/binary"
	"math/big"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tandem-fs/tandem/internal/data/arrowipc"
)

// A parquetLeaf is a column of values, with what its writer knew of them.
type parquetLeaf struct {
	*parquet.Column
	field arrowipc.Field
	// asBytes leaves values of a fixed length as they are stored, for Options.FixedAsBytes.
	asBytes bool
}

// sample tells what c's type can be read as, which is nothing if c is a group.
func (c parquetLeaf) sample() scalars {
	if !c.Leaf() {
		return scalars{}
	} else if isParquetNull(c.Column) {
		return nullScalars
	}
	return c.scalars(c.Type().NewValues(nil, nil)).describedBy(c.field)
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

// scalars interprets the values of one of c's pages.
func (c parquetLeaf) scalars(data encoding.Values) scalars {
	switch logical := logicalType(c.Column).(type) {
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
	case *format.UUIDType:
		return uuidScalars(byteValues(data))
	}
	if data.Kind() == encoding.FixedLenByteArray && !c.asBytes {
		return c.fixedScalars(data)
	}
	return physicalScalars(data)
}

func (c parquetLeaf) fixedScalars(data encoding.Values) scalars {
	value := byteValues(data)
	all, size := data.FixedLenByteArray()
	if _, half := logicalType(c.Column).(*format.Float16Type); half {
		return halfScalars(func(i int) uint16 { return binary.LittleEndian.Uint16(value(i)) })
	} else if isParquetInterval(c.Column) {
		return intervalScalars(len(all)/size, func(i int) (months, days int32, rest time.Duration) {
			part := func(at int) uint32 { return binary.LittleEndian.Uint32(value(i)[at:]) }
			return int32(part(0)), int32(part(4)), time.Duration(part(8)) * time.Millisecond
		})
	}
	return fixedScalars(c.field, size, value)
}

func isParquetInterval(c *parquet.Column) bool {
	converted := c.Type().ConvertedType()
	return converted != nil && *converted == deprecated.Interval
}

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
	return func(i int) *big.Int { return bigEndian(value(i), true) }
}
