package wire

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// filler sets every field of a struct, so that a field added to the library and
// forgotten here fails a test.
type filler struct {
	count  int
	number func(int) float64
	text   string
}

func (f *filler) fill(v reflect.Value) {
	f.count++
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(f.count))
		if v.Type().PkgPath() != "" {
			v.SetInt(2) // valid in every enumeration
		}
	case reflect.Uint64:
		v.SetUint(gof.MaxSeed)
	case reflect.Float64:
		v.SetFloat(f.number(f.count))
	case reflect.String:
		v.SetString(fmt.Sprint(f.text, f.count))
	case reflect.Pointer:
		if v.Type() != reflect.TypeFor[*model.Spec]() {
			v.Set(reflect.New(v.Type().Elem()))
			f.fill(v.Elem())
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !strings.HasPrefix(field.Name, "Own") { // a program's own code cannot travel
				f.fill(value)
			}
		}
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"key": f.text + "value"}))
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case reflect.Array:
		f.fill(v.Index(0))
		f.fill(v.Index(1))
	default:
		panic("cannot fill a " + v.Type().String())
	}
}

func filled[T any](f filler) *T {
	value := new(T)
	f.fill(reflect.ValueOf(value).Elem())
	return value
}

var (
	plain   = filler{number: func(i int) float64 { return float64(i) / 7 }}
	awkward = filler{number: func(int) float64 { return math.NaN() }, text: "\xff"}
)

// transmit returns m as its receiver would see it.
func transmit[M proto.Message](t *testing.T, m M) M {
	t.Helper()
	encoded, err := proto.Marshal(m)
	if err != nil || len(encoded) > MaxMessage {
		t.Fatalf("a message of %d bytes: %v", len(encoded), err)
	}
	received := m.ProtoReflect().New().Interface()
	if err := proto.Unmarshal(encoded, received); err != nil {
		t.Fatal(err)
	}
	return received.(M)
}

func printed(t *testing.T, m proto.Message) string {
	t.Helper()
	text, err := protojson.MarshalOptions{UseProtoNames: true, EmitUnpopulated: true}.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestResultsArriveWhole(t *testing.T) {
	for _, samples := range []int{2, 60_000, 300_000} {
		want := filled[gof.Result](plain)
		want.Samples = samples
		for i := range want.Statistics {
			s := &want.Statistics[i]
			for len(s.Values) < samples {
				s.Values = append(s.Values, float64(i+len(s.Values)))
			}
		}
		var runs []*pb.SampleValues
		events := ResultEvents(want)
		for _, event := range events[:len(events)-1] {
			runs = append(runs, transmit(t, event).GetValues())
		}
		last := transmit(t, events[len(events)-1]).GetResult()
		if got, err := ToResult(last, runs); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%d samples: the result changed on the way (error %v)", samples, err)
		}
		if len(runs) > 0 {
			if _, err := ToResult(last, runs[1:]); err == nil {
				t.Errorf("%d samples: a result with values missing was accepted", samples)
			}
		}
	}
}

func TestUndefinedNumbersPrintAsNull(t *testing.T) {
	result := filled[gof.Result](awkward)
	result.Alpha = 0.01
	for i := range result.Statistics {
		result.Statistics[i].Values = nil
	}
	for _, m := range []proto.Message{
		FromResult(result),
		FromExpectation(filled[gof.Expectation](awkward)),
		FromDescription(filled[gof.Description](awkward)),
		FromFitted(filled[gof.Fitted](awkward)),
		FromSeparation(filled[gof.Separation](awkward)),
	} {
		if text := printed(t, m); strings.Contains(text, "NaN") || !strings.Contains(text, "null") {
			t.Errorf("printed %s", text)
		}
	}
	if back, err := ToResult(transmit(t, FromResult(result)), nil); err != nil || !math.IsNaN(back.Statistics[0].Z) {
		t.Errorf("an undefined z did not come back as NaN (error %v)", err)
	}
}

func TestEveryFieldIsPrinted(t *testing.T) {
	for _, m := range []proto.Message{
		FromResult(filled[gof.Result](plain)),
		FromExpectation(filled[gof.Expectation](plain)),
		FromDescription(filled[gof.Description](plain)),
		FromFitted(filled[gof.Fitted](plain)),
		FromSeparation(filled[gof.Separation](plain)),
	} {
		// With no field left at zero, asking for those changes nothing.
		set, _ := protojson.MarshalOptions{UseProtoNames: true}.Marshal(m)
		if all := printed(t, m); all != string(set) {
			t.Errorf("of\n%s\nonly these are set:\n%s", all, set)
		}
	}
}

func TestLargeCountsPrintAsNumbers(t *testing.T) {
	result := &gof.Result{Graph: gof.GraphSummary{Nodes: 5e8, Edges: 1e15, Pairs: 1e9}, Seed: gof.MaxSeed, Verdict: gof.Rejected}
	var got struct {
		Graph   struct{ Nodes, Edges, Pairs int64 }
		Seed    uint64
		Verdict string
	}
	if err := json.Unmarshal([]byte(printed(t, FromResult(result))), &got); err != nil {
		t.Fatal(err)
	}
	if want := "{{500000000 1000000000000000 1000000000} 9007199254740991 VERDICT_REJECTED}"; fmt.Sprint(got) != want {
		t.Errorf("read back %v, want %s", got, want)
	}
}
