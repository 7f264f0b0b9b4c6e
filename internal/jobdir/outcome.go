package jobdir

import (
	"encoding/json"
	"errors"
	"os"

	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// Failure is why a job ended without a result.
type Failure struct {
	Code    uint32 `json:"code"` // a gRPC status code
	Message string `json:"message"`
}

// SaveResult stores the result so that it will survive a power cut.
func (d *Dir) SaveResult(result *gof.Result) error {
	body, err := proto.Marshal(wire.FromResult(result))
	if err != nil {
		return err
	}
	return d.saveOutcome(resultFile, body)
}

// Result reads the stored result, whichever shard.Version gave it. The error is
// Lost if there is none.
func (d *Dir) Result() (*gof.Result, error) {
	body, err := d.readOutcome(resultFile)
	if err != nil {
		return nil, err
	}
	var result pb.TestResult
	if proto.Unmarshal(body, &result) != nil {
		return nil, unusable(d.file(resultFile), ErrDamaged)
	}
	return wire.ToResult(&result, nil)
}

// SaveFailure stores a failure so that it will survive a power cut.
func (d *Dir) SaveFailure(failure Failure) error {
	body, err := json.Marshal(failure)
	if err != nil {
		return err
	}
	return d.saveOutcome(failureFile, body)
}

// Failure reads the stored failure. The error is Lost if there is none.
func (d *Dir) Failure() (failure Failure, err error) {
	body, err := d.readOutcome(failureFile)
	if err == nil && json.Unmarshal(body, &failure) != nil {
		err = unusable(d.file(failureFile), ErrDamaged)
	}
	return failure, err
}

func (d *Dir) saveOutcome(name string, body []byte) error {
	return d.put(d.file(name), record{d.key + "/" + name, body}.write)
}

func (d *Dir) readOutcome(name string) ([]byte, error) {
	return readBody(d.file(name), d.key+"/"+name)
}

// Trim frees the input and the shards of a job whose outcome is stored.
func (d *Dir) Trim() error {
	return errors.Join(os.RemoveAll(d.InputPath()), os.RemoveAll(d.file(idsFile)), d.TrimShards())
}

// TrimShards is Trim, but keeps the input.
func (d *Dir) TrimShards() error { return os.RemoveAll(d.file(shardsDir)) }
