<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Phase1">
  <BehaviorTree ID="Calm">
    <Sequence name="patrol">
      <GoToWaypoint/>
      <Wait seconds="3"/>
      <NextWaypoint/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Alert">
    <ReactiveSequence name="investigate">
      <GoToLead/>
      <Sequence>
        <LookAround seconds="6"/>
        <ForgetLead/>
      </Sequence>
    </ReactiveSequence>
  </BehaviorTree>

  <!-- One grenade at a time, from a distance, so that there is time to learn to throw it back. -->
  <BehaviorTree ID="Phase1">
    <ReactiveFallback>
      <Strike attack="slam"/>
      <Cooldown msec="3500">
        <Strike name="lob"/>
      </Cooldown>
      <SubTree ID="Stalk" distance_m="6.5"/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Volleys to bat back, and now and then a grenade for a player who hides from them. -->
  <BehaviorTree ID="Phase2">
    <ReactiveFallback>
      <Strike attack="slam"/>
      <Cooldown msec="12000">
        <Strike name="lob"/>
      </Cooldown>
      <Cooldown msec="2000">
        <Strike attack="volley"/>
      </Cooldown>
      <SubTree ID="Stalk" distance_m="5.5"/>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- Three grenades in a row, and between them it comes on with the hammer. -->
  <BehaviorTree ID="Phase3">
    <ReactiveFallback>
      <Cooldown msec="6000">
        <Sequence name="barrage">
          <Strike name="lob"/>
          <Repeat num_cycles="2">
            <Timeout msec="6000">
              <ReactiveFallback>
                <Strike name="lob"/>
                <Face target="{lead}"/>
              </ReactiveFallback>
            </Timeout>
          </Repeat>
        </Sequence>
      </Cooldown>
      <Strike attack="slam"/>
      <SubTree ID="Stalk" distance_m="2.3"/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Stalk">
    <ReactiveFallback>
      <Chase within_m="{distance_m}"/>
      <SubTree ID="Alert"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
