<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Watchman">
  <BehaviorTree ID="Watchman">
    <!-- A higher branch displaces a lower one as soon as it can run. -->
    <ReactiveFallback>
      <Strike/>
      <ReactiveSequence name="chase">
        <SeesPlayer/>
        <Chase/>
      </ReactiveSequence>
      <ReactiveSequence name="investigate">
        <HasLead/>
        <ReactiveSequence>
          <GoToLead/>
          <Sequence>
            <LookAround seconds="4"/>
            <ForgetLead/>
          </Sequence>
        </ReactiveSequence>
      </ReactiveSequence>
      <Sequence name="patrol">
        <GoToWaypoint/>
        <Wait seconds="2"/>
        <NextWaypoint/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>
