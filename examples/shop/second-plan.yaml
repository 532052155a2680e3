# The turn that `sayso demo` adds to the script when the first plan is rejected.
text: Then I suggest a replacement.
calls:
  - name: propose_plan
    arguments:
      title: Send Maya a new espresso machine
      rationale: A replacement makes it right without a refund.
      steps:
        - {summary: Ship a new machine, capability: ship_replacement, input: {order: A-1042}}
        - {summary: Tell Maya, capability: email_customer, input: {order: A-1042}, dependsOn: ["1"]}
