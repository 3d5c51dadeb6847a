# Sound objects of admissionregistration.k8s.io that set every field.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: checks}
webhooks:
  - name: first.checks.example
    admissionReviewVersions: [v1, v2]
    sideEffects: None
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 5
    clientConfig:
      caBundle: YQ==
      service: {name: checks, namespace: tools, path: /validate/pods, port: 8443}
    rules:
      - {apiGroups: ["", apps], apiVersions: [v1, v2], operations: [CREATE, UPDATE], resources: [pods, pods/exec, "*/scale"], scope: Namespaced}
    namespaceSelector:
      matchExpressions: [{key: stage, operator: In, values: [live]}]
    objectSelector: {matchLabels: {checked: "yes"}}
    matchConditions:
      - {name: not-nodes, expression: "!('system:nodes' in request.userInfo.groups)"}
      - {name: example.com/allowed, expression: "authorizer.requestResource.check('skip').allowed()"}
  - name: second.checks.example
    admissionReviewVersions: [v1beta1]
    sideEffects: NoneOnDryRun
    clientConfig: {url: "https://checks.example:8443/validate"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: changes}
webhooks:
  - name: first.changes.example
    admissionReviewVersions: [v1]
    sideEffects: None
    reinvocationPolicy: IfNeeded
    clientConfig: {url: "https://changes.example"}
    rules:
      - {apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["pods/*", "*"]}
    matchConditions:
      - {name: named, expression: "object.metadata.name != ''"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few}
spec:
  failurePolicy: Ignore
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {matchLabels: {stage: live}}
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, DELETE], resources: [deployments, deployments/scale]}
    excludeResourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: ["*/*"], resourceNames: [big, bigger], scope: "*"}
  matchConditions:
    - {name: limited, expression: "has(params.data)"}
    - {name: real, expression: "!request.dryRun"}
  variables:
    - {name: most, expression: "int(params.data.most)"}
    - {name: names, expression: "[request.name, string(variables.most)]"}
    - {name: is_few, expression: "object.spec.replicas <= variables.most"}
  validations:
    - expression: variables.is_few
      message: too many
      messageExpression: "variables.names[0]"
      reason: Forbidden
    - expression: "namespaceObject.status.phase == 'Active'"
  auditAnnotations:
    - {key: replicas, valueExpression: "string(object.spec.replicas)"}
    - {key: nothing, valueExpression: "null"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few}
spec:
  policyName: few
  validationActions: [Deny, Audit]
  paramRef: {name: most, namespace: rules, parameterNotFoundAction: Deny}
  matchResources:
    matchPolicy: Exact
    objectSelector: {matchLabels: {team: velo}}
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-warned}
spec:
  policyName: few
  validationActions: [Warn]
  paramRef: {selector: {matchLabels: {limits: few}}, parameterNotFoundAction: Allow}
