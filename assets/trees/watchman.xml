<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Combat">
  <BehaviorTree ID="Calm">
    <Sequence name="patrol">
      <GoToWaypoint/>
      <Wait seconds="2"/>
      <NextWaypoint/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Alert">
    <Sequence>
      <!-- It comes out again, or a player who has to stop them all would be left to search. -->
      <ForceSuccess name="lie low">
        <Timeout msec="20000">
          <SubTree ID="Hurt" _autoremap="true"/>
        </Timeout>
      </ForceSuccess>
      <ReactiveSequence name="investigate">
        <GoToLead/>
        <Sequence>
          <LookAround seconds="3"/>
          <Fallback>
            <NextHidingPlace/>
            <ForgetLead/>
          </Fallback>
        </Sequence>
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Combat">
    <!-- A higher branch displaces a lower one as soon as it can run. -->
    <ReactiveFallback>
      <SubTree ID="Hurt" _autoremap="true"/>
      <Strike/>
      <Chase/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Hurt">
    <Guard key="{health}" below="0.25">
      <ReactiveFallback>
        <ReactiveSequence>
          <Flee distance_m="12"/>
          <Face target="{lead}"/>
        </ReactiveSequence>
        <Strike name="cornered"/>
        <Face target="{lead}"/>
      </ReactiveFallback>
    </Guard>
  </BehaviorTree>
</root>
