package notation

import (
	"math"
	"strconv"
)

// AppendNumber appends the shortest text of a float of so many bits. A whole
// number has neither a point nor an exponent, so that it can be an id.
func AppendNumber(text []byte, x float64, bits int) []byte {
	if x == math.Trunc(x) && math.Abs(x) < 1<<63 {
		return strconv.AppendInt(text, int64(x), 10)
	}
	return strconv.AppendFloat(text, x, 'g', -1, bits)
}
