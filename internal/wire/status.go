package wire

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/pkg/graph"
)

// FromError gives a handler's error its gRPC status, unless it has one.
func FromError(err error) error {
	if _, ok := status.FromError(err); ok {
		return err
	}
	switch {
	case errors.Is(err, graph.ErrInvalid):
		return status.Error(codes.InvalidArgument, option.Flags(err.Error()))
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return status.FromContextError(err).Err()
	}
	return status.Error(codes.Internal, err.Error())
}

// ToError turns a call's error into one that reads as a plain message and still
// has its status. It matches graph.ErrInvalid if the remote error did.
func ToError(err error) error {
	if s, ok := status.FromError(err); ok && err != nil {
		return remoteError{s}
	}
	return err
}

type remoteError struct{ status *status.Status }

func (e remoteError) Error() string              { return option.Names(e.status.Message()) }
func (e remoteError) GRPCStatus() *status.Status { return e.status }

func (e remoteError) Is(target error) bool {
	return target == graph.ErrInvalid && e.status.Code() == codes.InvalidArgument
}
