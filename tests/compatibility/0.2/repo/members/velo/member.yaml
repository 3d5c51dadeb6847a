apiVersion: krmfn.dev/v1alpha1
kind: Member
metadata:
  name: velo
spec:
  template: ../../templates/shared
  owners: [{kind: Group, name: velo-devs}]
  params: {centre: "0815"}
  addons: [metrics]
  expires: "2999-12-31"
  namespaces:
    - name: velo
      quota: {requests.cpu: "2", services.nodeports: 1}
      allow: [{from: velo-test}]
    - name: velo-test
      description: The shop's tests
      owners: [{kind: User, name: tester}]
      params: {port: 8080, dns: {zone: test.example}}
      addons: [metrics, readers]
      expires: "2999-03-01"
