package blocks

import (
	"context"
	"errors"
)

func inferLeiden(context.Context, Problem) (Partition, error) {
	return Partition{}, errors.ErrUnsupported
}
