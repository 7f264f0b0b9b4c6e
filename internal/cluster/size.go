package cluster

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Size is a number of bytes, as people read and write it. It serves as a flag.
type Size int64

const sizePrefixes = "KMGT"

func (s Size) String() string {
	if s == 0 {
		return "0"
	}
	value, unit := float64(s), "bytes"
	for i := 0; i < len(sizePrefixes) && value >= 1024; i++ {
		value, unit = value/1024, sizePrefixes[i:i+1]+"iB"
	}
	return fmt.Sprintf("%.4g %s", value, unit)
}

// Set reads bytes, or a number with K, M, G or T and then optionally i, B or
// iB. All are powers of 1024, as they are to Slurm.
func (s *Size) Set(text string) error {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I")
	scale := 1.0
	for i, prefix := range sizePrefixes {
		if number, ok := strings.CutSuffix(text, string(prefix)); ok {
			text, scale = number, float64(int64(1024)<<(10*i))
			break
		}
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	value *= scale
	if err != nil || !(value >= 1 && value < 1<<62) {
		return errors.New("give a size such as 512MiB or 16G")
	}
	*s = Size(value)
	return nil
}

// Type names the kind of value in a command's help.
func (*Size) Type() string { return "SIZE" }
