description: Generates a Deployment, a Service and an Ingress from a short description of an app.
type: object
additionalProperties: false
properties:
  <<: &container
    image: {type: string, minLength: 1, description: The image.}
    port: {type: integer, minimum: 1, maximum: 65535, description: The port that it listens on.}
    ports:
      description: Several ports, as in a pod.
      type: array
      items: {type: object, required: [containerPort]}
    healthPath: {type: string, description: The HTTP path for the probes. The default is TCP probes.}
    command: {type: array, items: {type: string}, description: As in a pod.}
    args: {type: array, items: {type: string}, description: As in a pod.}
    env:
      description: Environment variables by name, or a list as in a pod.
      type: [object, array]
      additionalProperties: {type: string}
    resources: {type: object, description: As in a pod. The default fits the built-in quota.}
  containers:
    description: Containers by name, each with the fields from `image` to `resources`.
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [image]
      properties: *container
  replicas: {type: integer, minimum: 0, description: The number of pods. The default is 1.}
  labels: {$ref: "#/$defs/strings", description: Labels for every object and for the pods.}
  restricted: {type: boolean, description: Meets the Pod Security level `restricted`.}
  service:
    description: The Service. By default port 80 targets the first container port.
    type: object
    additionalProperties: false
    properties:
      type: {enum: [ClusterIP, NodePort, LoadBalancer], description: The default is ClusterIP.}
      ports: {type: array, items: {type: object, required: [port]}, description: As in a Service.}
  ingress:
    description: Adds an Ingress to the Service's first port.
    type: object
    additionalProperties: false
    required: [host]
    properties:
      host: {type: string, minLength: 1, description: The hostname.}
      path: {type: string, description: A path prefix. The default is /.}
      className: {type: string, description: The ingress class. The default is the cluster's.}
      tlsSecret: {type: string, description: The Secret with the certificate.}
