package blocks

import (
	"context"
	"errors"
)

func inferSpectral(context.Context, Problem) (Partition, error) {
	return Partition{}, errors.ErrUnsupported
}
