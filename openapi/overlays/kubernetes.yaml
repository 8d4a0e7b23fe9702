overlay: 1.1.0
info: {title: Kubernetes for ocli, version: "1"}
x-ocli-match:
  titles: [Kubernetes, Kubernetes CRD Swagger]
actions:
  - description: Only the v2 document has this list, so both get it anew.
    target: $.security
    remove: true
  - target: $
    update:
      # The empty requirement: a client certificate or `kubectl proxy` needs no token.
      security: [{BearerToken: []}, {}]
      components:
        securitySchemes:
          BearerToken: {type: apiKey, in: header, name: authorization}
      x-ocli-paging: {param: continue, items: items, next: metadata.continue}
      x-ocli-errors:
        code: reason
        message: message
        request-id: Audit-Id
        codes:
          already_exists: [AlreadyExists]

  - description: The /watch/ paths are deprecated in favour of a list with --watch.
    target: $.paths.*[?@['x-kubernetes-action'] == 'watch' || @['x-kubernetes-action'] == 'watchlist']
    update: {x-ocli-hidden: true}
  - description: These need a WebSocket, and act on a pod even as GET.
    target: >-
      $.paths['/api/v1/namespaces/{namespace}/pods/{name}/attach',
      '/api/v1/namespaces/{namespace}/pods/{name}/exec',
      '/api/v1/namespaces/{namespace}/pods/{name}/portforward']
    update: {x-ocli-hidden: true, x-ocli-risk: write}
  - description: A proxied path or a log's name has slashes. The v2 document shares its parameters.
    target: $.parameters[?@.in == 'path' && @.name == 'path']
    update: {x-multi-segment: true}
  - target: >-
      $.paths['/api/v1/namespaces/{namespace}/pods/{name}/proxy/{path}',
      '/api/v1/namespaces/{namespace}/services/{name}/proxy/{path}', '/api/v1/nodes/{name}/proxy/{path}',
      '/logs/{logpath}'].parameters[?@.in == 'path' && (@.name == 'path' || @.name == 'logpath')]
    update: {x-multi-segment: true}

  - description: As kubectl does, so that a patch of one container keeps the others. A custom resource has no such type.
    target: $.paths.*.patch
    update: {x-ocli-content-type: application/strategic-merge-patch+json}
  - description: The v2 document calls these text, and the server also takes numbers.
    target: >-
      $.definitions['io.k8s.apimachinery.pkg.util.intstr.IntOrString', 'io.k8s.apimachinery.pkg.api.resource.Quantity'].type
    remove: true
  - target: >-
      $.definitions['io.k8s.apimachinery.pkg.util.intstr.IntOrString', 'io.k8s.apimachinery.pkg.api.resource.Quantity']
    update: {type: [string, number]}

  - description: A finaliser or a grace period keeps an object after its delete.
    target: $.paths.*[?@['x-kubernetes-action'] == 'delete']
    update:
      x-ocli-wait: {when: .metadata.deletionTimestamp, until: gone, same: metadata.uid}
  - target: $.paths.*[?@['x-kubernetes-action'] == 'deletecollection']
    update:
      x-ocli-wait: {when: ".items | length > 0", until: ".items | length == 0"}
  - description: A workload is ready once its controller has seen this version, and every replica is new and available.
    target: >-
      $.paths.*[?match(@['x-kubernetes-group-version-kind'].kind, 'Deployment|StatefulSet|ReplicaSet')
      && match(@['x-kubernetes-action'], 'get|post|put|patch')]
    update:
      x-ocli-wait:
        until: >-
          (.spec.replicas // 1) as $wanted | .status.observedGeneration >= .metadata.generation
          and (.status | [.replicas, .updatedReplicas // .fullyLabeledReplicas, .availableReplicas] | all((. // 0) == $wanted))
        fail: >-
          .status.observedGeneration >= .metadata.generation
          and any(.status.conditions[]?; .reason == "ProgressDeadlineExceeded")
        reason: status.conditions[].message
  - target: >-
      $.paths.*[?match(@['x-kubernetes-group-version-kind'].kind, 'DaemonSet')
      && match(@['x-kubernetes-action'], 'get|post|put|patch')]
    update:
      x-ocli-wait:
        until: >-
          .status.desiredNumberScheduled as $wanted | .status.observedGeneration >= .metadata.generation
          and (.status | [.updatedNumberScheduled, .numberAvailable] | all((. // 0) == $wanted))
  - target: >-
      $.paths.*[?match(@['x-kubernetes-group-version-kind'].kind, 'Job|CustomResourceDefinition|APIService')
      && match(@['x-kubernetes-action'], 'get|post|put|patch')]
    update:
      x-ocli-wait:
        until: any(.status.conditions[]?; .status == "True" and (.type | IN("Complete", "Established", "Available")))
        fail: any(.status.conditions[]?; .status == "True" and .type == "Failed")
        reason: status.conditions[].message
  - target: >-
      $.paths.*[?match(@['x-kubernetes-group-version-kind'].kind, 'Pod|PersistentVolumeClaim')
      && match(@['x-kubernetes-action'], 'get|post|put|patch')]
    update:
      x-ocli-wait:
        until: >-
          (.status.phase | IN("Succeeded", "Bound")) or any(.status.conditions[]?; .type == "Ready" and .status == "True")
        fail: .status.phase | IN("Failed", "Lost")
        reason: [status.message, "status.containerStatuses[].state.terminated.reason"]
  - description: A custom resource's group is a domain of its own. With no conditions the filter fails, and so says nothing.
    target: >-
      $.paths.*[?search(@['x-kubernetes-group-version-kind'].group, '[.]')
      && !match(@['x-kubernetes-group-version-kind'].group, '.*[.]k8s[.]io')
      && match(@['x-kubernetes-action'], 'get|post|put|patch')]
    update:
      x-ocli-wait:
        until: >-
          .metadata.generation as $version | any(.status.conditions[];
          .type == "Ready" and .status == "True" and (.observedGeneration // $version) >= $version)

  - description: A review asks a question and stores nothing.
    target: >-
      $.paths['/apis/authentication.k8s.io/v1/selfsubjectreviews', '/apis/authentication.k8s.io/v1/tokenreviews',
      '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews', '/apis/authorization.k8s.io/v1/selfsubjectrulesreviews',
      '/apis/authorization.k8s.io/v1/subjectaccessreviews',
      '/apis/authorization.k8s.io/v1/namespaces/{namespace}/localsubjectaccessreviews'].post
    update: {x-ocli-risk: read}
  - target: $.paths['/api/v1/namespaces/{namespace}/pods/{name}/eviction', '/api/v1/namespaces/{name}/finalize']
    update: {x-ocli-risk: destructive}

  - description: Every list gets these columns, and the actions after this one append theirs.
    target: $.paths.*[?@['x-kubernetes-action'] == 'list']
    update:
      x-ocli-columns: [metadata.namespace, metadata.name, metadata.creationTimestamp]
  - target: $.paths['/api/v1/pods', '/api/v1/namespaces/{namespace}/pods'].get
    update:
      x-ocli-columns: [status.phase, spec.nodeName]
  - target: $.paths['/api/v1/services', '/api/v1/namespaces/{namespace}/services'].get
    update:
      x-ocli-columns: [spec.type, spec.clusterIP]
  - target: $.paths['/api/v1/events', '/api/v1/namespaces/{namespace}/events'].get
    update:
      x-ocli-columns: [reason, message]
  - target: $.paths['/apis/apps/v1/deployments', '/apis/apps/v1/namespaces/{namespace}/deployments'].get
    update:
      x-ocli-columns: [status.readyReplicas, spec.replicas]

  - description: The core events clash with those of events.k8s.io, and are the ones that people mean.
    target: $.paths['/api/v1/namespaces/{namespace}/events'].get
    update: {x-ocli-name: events.list}
  - target: $.paths['/api/v1/namespaces/{namespace}/events/{name}'].get
    update: {x-ocli-name: events.get}
  - target: $.paths['/api/v1/events'].get
    update: {x-ocli-name: events.list-for-all-namespaces}
  - target: $.paths['/api/v1/namespaces/{namespace}/events'].post
    update: {x-ocli-name: events.create}
  - target: $.paths['/api/v1/namespaces/{namespace}/events'].delete
    update: {x-ocli-name: events.delete-collection}
  - target: $.paths['/api/v1/namespaces/{namespace}/events/{name}'].put
    update: {x-ocli-name: events.replace}
  - target: $.paths['/api/v1/namespaces/{namespace}/events/{name}'].patch
    update: {x-ocli-name: events.patch}
  - target: $.paths['/api/v1/namespaces/{namespace}/events/{name}'].delete
    update: {x-ocli-name: events.delete}
