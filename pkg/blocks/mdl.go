package blocks

import (
	"context"
	"errors"
)

func inferMDL(context.Context, Problem) (Partition, error) { return Partition{}, errors.ErrUnsupported }
