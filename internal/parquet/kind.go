package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/graphspace/graphspace/internal/notation"
)

// kind is what the values of a column mean.
type kind struct {
	physical format.Type
	unsigned bool
	decimal  bool
	scale    int           // a decimal's digits after the point
	tick     time.Duration // the unit of a time since 1970, else 0
	uuid     bool
}

const day = 24 * time.Hour

// kindOf reads a column's logical type, or else the older converted one.
func kindOf(e *format.SchemaElement) kind {
	k := kind{physical: e.Type.V}
	switch converted := e.ConvertedType.V; {
	case converted >= deprecated.Uint8 && converted <= deprecated.Uint64:
		k.unsigned = true
	case converted == deprecated.Decimal:
		k.decimal, k.scale = true, int(e.Scale.V)
	case converted == deprecated.Date:
		k.tick = day
	case converted == deprecated.TimestampMillis || converted == deprecated.TimeMillis:
		k.tick = time.Millisecond
	case converted == deprecated.TimestampMicros || converted == deprecated.TimeMicros:
		k.tick = time.Microsecond
	}
	switch t := e.LogicalType.Value.(type) {
	case *format.IntType:
		k.unsigned = !t.IsSigned
	case *format.DecimalType:
		k.decimal, k.scale = true, int(t.Scale)
	case *format.DateType:
		k.tick = day
	case *format.TimestampType:
		k.tick = tickOf(t.Unit)
	case *format.TimeType:
		k.tick = tickOf(t.Unit)
	case *format.UUIDType:
		k.uuid = true
	}
	return k
}

func tickOf(unit format.TimeUnit) time.Duration {
	if unit.Value == nil {
		return 0
	}
	return unit.Value.Duration()
}

// maxDecimal bounds the bytes and the scale of a decimal; Arrow's widest has 32 bytes and 76 digits.
const maxDecimal = 80

func (k kind) appendText(text []byte, v *values, i int) []byte {
	switch k.physical {
	case format.Boolean:
		return strconv.AppendBool(text, v.bytes[i/8]>>(i%8)&1 == 1)
	case format.Float:
		return notation.AppendNumber(text, v.floats[i], 32)
	case format.Double:
		return notation.AppendNumber(text, v.floats[i], 64)
	case format.Int32, format.Int64:
		return k.appendInteger(text, v.integers[i])
	}
	switch value := v.bytesAt(i); {
	case k.physical == format.Int96:
		const julianEpoch = 2440588
		days := int64(binary.LittleEndian.Uint32(value[8:])) - julianEpoch
		return time.Unix(days*int64(day/time.Second), int64(binary.LittleEndian.Uint64(value))).UTC().AppendFormat(text, time.RFC3339Nano)
	case k.decimal && len(value) > 0 && len(value) <= maxDecimal:
		n := new(big.Int).SetBytes(value)
		if value[0] >= 0x80 { // two's complement
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
		}
		return k.appendDecimal(text, n)
	case k.uuid && len(value) == 16:
		for _, part := range [][]byte{value[:4], value[4:6], value[6:8], value[8:10]} {
			text = append(hex.AppendEncode(text, part), '-')
		}
		return hex.AppendEncode(text, value[10:])
	default:
		return append(text, value...)
	}
}

func (k kind) appendInteger(text []byte, n int64) []byte {
	switch {
	case k.tick == day:
		return time.Unix(n*int64(day/time.Second), 0).UTC().AppendFormat(text, time.DateOnly)
	case k.tick != 0:
		perSecond := int64(time.Second / k.tick)
		return time.Unix(n/perSecond, n%perSecond*int64(k.tick)).UTC().AppendFormat(text, time.RFC3339Nano)
	case k.decimal:
		return k.appendDecimal(text, big.NewInt(n))
	case k.unsigned && k.physical == format.Int32:
		return strconv.AppendUint(text, uint64(uint32(n)), 10)
	case k.unsigned:
		return strconv.AppendUint(text, uint64(n), 10)
	}
	return strconv.AppendInt(text, n, 10)
}

func (k kind) appendDecimal(text []byte, unscaled *big.Int) []byte {
	scale := min(max(k.scale, 0), maxDecimal)
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return append(text, new(big.Rat).SetFrac(unscaled, divisor).FloatString(scale)...)
}

func (k kind) isText() bool { return k.physical == format.ByteArray && !k.decimal }

// counts is Column.Counts for the values of a page.
func (k kind) counts(v *values, number Numberer) []int64 {
	switch {
	case k.isText() && number != nil:
		if !v.counted {
			v.integers, v.counted = slices.Grow(v.integers[:0], v.len)[:v.len], true
			number(v.integers, v.bytesAt)
		}
	case k.tick != 0 || k.decimal:
		return nil
	case k.physical == format.Int32 || k.physical == format.Int64:
	case k.physical != format.Float && k.physical != format.Double:
		return nil
	case !v.counted:
		v.integers, v.counted = v.integers[:0], true
		for _, x := range v.floats[:v.len] {
			if x != math.Trunc(x) || math.Abs(x) > 1<<53 {
				x = -1
			}
			v.integers = append(v.integers, int64(x))
		}
	}
	return v.integers
}
