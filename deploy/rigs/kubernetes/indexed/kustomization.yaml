resources: [../../../kubernetes/indexed]
components: [../fit]
