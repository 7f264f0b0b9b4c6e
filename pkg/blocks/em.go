package blocks

import (
	"context"
	"errors"
)

func inferEM(context.Context, Problem) (Partition, error) { return Partition{}, errors.ErrUnsupported }
