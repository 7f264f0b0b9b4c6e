package coordinator

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// maxStored bounds the number of unused inputs, each of which is an open file.
const maxStored = 256

// uploads keeps uploaded inputs on disk, by digest.
type uploads struct {
	dir      string
	maxInput cluster.Size
	quota    *quota
	spools   cluster.Cache[*spool]
}

func (s *uploads) checkSize(size int64) error {
	if size > int64(s.maxInput) {
		return status.Errorf(codes.ResourceExhausted, "the input is over the coordinator's --max-input of %v", s.maxInput)
	}
	return nil
}

// put stores the parts of an upload, and returns their digest.
func (s *uploads) put(stream pb.CoordinatorService_UploadServer) (string, error) {
	sp, err := s.newSpool()
	if err != nil {
		return "", noRoom(err)
	}
	kept := false
	defer func() {
		if !kept {
			sp.discard()
		}
	}()
	hash := sha256.New()
	for {
		// Decoding a part only to encode it again would be most of an upload's cost.
		var req pb.EncodedUploadRequest
		if err := stream.RecvMsg(&req); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		if err := wire.WriteEncoded(io.MultiWriter(sp, hash), slices.Concat(req.GetParts()...)); err != nil {
			return "", err
		}
	}
	if sp.size == 0 {
		return "", graph.Invalidf("the upload has no parts")
	}
	digest := hex.EncodeToString(hash.Sum(nil))
	_, release, err := s.spools.Get(stream.Context(), digest, func() (*spool, int64, error) {
		kept = true
		return sp, 1, nil
	})
	if err != nil {
		return "", err
	}
	release()
	return digest, nil
}

// open returns a stored input, which is kept until release is called.
func (s *uploads) open(ctx context.Context, digest string) (in input, release func(), err error) {
	sp, release, err := s.spools.Get(ctx, digest, func() (*spool, int64, error) {
		return nil, 0, status.Errorf(codes.NotFound, "the coordinator holds no input %.80q; upload it again", digest)
	})
	if err != nil {
		return input{}, nil, err
	}
	return input{digest, sp.file, sp.size}, release, nil
}

// spool is one input's file.
type spool struct {
	store *uploads
	file  *os.File
	size  int64
	named bool
}

// newSpool removes the file's name at once, where the system allows that. Even
// a killed coordinator then leaves nothing behind.
func (s *uploads) newSpool() (*spool, error) {
	file, err := os.CreateTemp(s.dir, "graphspace-input-*")
	if err != nil {
		return nil, err
	}
	return &spool{store: s, file: file, named: os.Remove(file.Name()) != nil}, nil
}

func (sp *spool) Write(data []byte) (int, error) {
	if err := sp.store.checkSize(sp.size + int64(len(data))); err != nil {
		return 0, err
	}
	if err := sp.store.quota.reserve(int64(len(data))); err != nil {
		return 0, err
	}
	sp.size += int64(len(data))
	n, err := sp.file.Write(data)
	if err != nil {
		return n, noRoom(err)
	}
	return n, nil
}

func (sp *spool) discard() {
	_ = sp.file.Close() // its contents are no longer wanted
	if sp.named {
		_ = os.Remove(sp.file.Name())
	}
	sp.store.quota.used.Add(-sp.size)
}

func noRoom(err error) error {
	return status.Errorf(codes.ResourceExhausted, "the coordinator cannot write to its disk: %v", err)
}
